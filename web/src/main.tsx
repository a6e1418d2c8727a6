import "./ui/base.css";
import "./ui/persian.css";
import "./ui/controls.css";
import "./app/app.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./app/App";
import { start } from "./engine/client";
import { reportHeight } from "./host/messages";
import { keepOffline } from "./host/offline";
import { inView, keepAnswered } from "./state/answer";
import { readPlace } from "./state/links/fragment";
import { openLink } from "./state/links/open";
import { embedded, exercise } from "./state/place";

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
