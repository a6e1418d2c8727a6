import { effect, signal } from "@preact/signals";
import { python } from "../engine/client";
import { isFramed } from "../state/frame";

/** Lets start-up and the first answers have the network and the processor to themselves. */
const QUIET_MS = 2000;

/** Whether the site would open with no network. */
export const isStored = signal(false);

/** Once Python has started, stores the site for use offline. A framed page stores nothing. */
export function keepOffline(): void {
  if (isFramed) return;
  effect(() => {
    if (python.status.value.phase === "ready") setTimeout(register, QUIET_MS);
  });
}

async function register(): Promise<void> {
  try {
    await navigator.serviceWorker.register("sw.js");
    // A worker becomes active only once it has stored every file.
    await navigator.serviceWorker.ready;
    isStored.value = true;
  } catch {
    // Plain HTTP or blocked storage: the page still works while it is online.
  }
}
