import { effect } from "@preact/signals";

/** Has the browser ask before the page is closed or reloaded, for as long as that would lose something. */
export function askBeforeLeaving(wouldLose: () => boolean): void {
  effect(() => {
    if (!wouldLose()) return;
    const ask = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  });
}
