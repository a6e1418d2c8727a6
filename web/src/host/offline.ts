/** Makes the page work offline from the next visit on. */
import { effect } from "@preact/signals";
import { status } from "../python/client";

/** Lets start-up and the first answers have the network and the processor to themselves. */
const QUIET_MS = 2000;

export function keepOffline(): void {
  let timer: number | undefined;
  effect(() => {
    if (status.value.phase === "ready") timer ??= setTimeout(register, QUIET_MS);
  });
}

async function register(): Promise<void> {
  try {
    await navigator.serviceWorker.register("sw.js");
  } catch {
    // Plain HTTP, a sandbox or blocked storage: the page works as before, while it is online.
  }
}
