import "./styles/base.css";
import "./styles/persian.css";
import "./controls/controls.css";
import "./shell/shell.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { reportHeight } from "./host/messages";
import { keepOffline } from "./host/offline";
import { readPlace } from "./links/fragment";
import { openLink } from "./links/open";
import { inView, keepAnswered } from "./playground/answer";
import { start } from "./python/client";
import { App } from "./shell/App";
import { embedded, exercise } from "./shell/place";

// The runtime is the slowest thing to arrive, so the full playground asks for it before all else.
const place = readPlace(location.hash);
if (!place.embed && !place.exercise) start();

await openLink(location.hash);
addEventListener("hashchange", () => openLink(location.hash));
effect(() => {
  if (embedded.value || exercise.value) return;
  inView.value = true;
  queueMicrotask(start);
});
keepAnswered();
document.getElementById("unstarted")?.remove();
render(<App />, document.getElementById("app") as HTMLElement);
reportHeight();
keepOffline();
