import { python } from "./engine/client";
import { place } from "./state/place";
import "./ui/base.css";
import "./ui/persian.css";
import "./ui/controls.css";
import "./app/app.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./app/App";
import { isSeen } from "./host/frame";
import { reportHeight } from "./host/messages";
import { keepOffline } from "./host/offline";
import { inView, keepAnswered } from "./state/answer";
import { readPlace } from "./state/links/fragment";
import { openAddress } from "./state/links/open";

// The runtime is the slowest thing to arrive, so the full playground asks for it before all else.
const { embed, exercise } = readPlace(location.hash);
if (!embed && !exercise) python.start();

await openAddress();
addEventListener("hashchange", openAddress);
effect(() => {
  const { embed, exercise } = place.value;
  if (exercise || (embed && !isSeen.value)) return;
  inView.value = true;
  if (!embed) queueMicrotask(() => python.start());
});
keepAnswered();
document.getElementById("unstarted")?.remove();
render(<App />, document.getElementById("app") as HTMLElement);
reportHeight();
keepOffline();
