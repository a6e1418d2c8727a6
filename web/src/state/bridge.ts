/** Asking Python about the current inputs. The text is sent only when Python does not hold it yet. */
import { effect } from "@preact/signals";
import { call, status } from "../engine/client";
import type { BudgetLine, Reply } from "../engine/protocol";
import { budget, settings, text } from "./inputs";

type Reading = Reply<{ budgetLine: BudgetLine | null }>;

const QUIET_MS = 400;

let held: { text: string; reading: Promise<Reading> } | null = null;
effect(() => {
  if (status.value.phase === "idle") held = null;
});

export function read(): Promise<Reading> {
  if (held?.text !== text.peek()) {
    const reading = call<Reading>({ op: "read" }, text.peek());
    held = { text: text.peek(), reading };
    reading.catch(() => {
      held = null;
    });
  }
  return held.reading;
}

export function ask<T>(op: string, extra: object = {}): Promise<Reply<T>> {
  void read(); // Calls are answered in order, so there is no need to wait for it.
  return call({ op, settings: settings.peek(), budget: budget.peek(), ...extra });
}

/** Runs `task` now or, if it is running, once more when it ends: never twice at once, never a backlog. */
export function coalesced(task: () => Promise<void>): () => void {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}

/** Has Python warm up for a paste, once it is there and the inputs have rested. Gives the way to call that off. */
export function rehearseWhenQuiet(): () => void {
  const stop = effect(() => {
    void [text.value, budget.value];
    if (status.value.phase !== "ready") return;
    const timer = setTimeout(() => {
      stop();
      call({ op: "rehearse" }).catch(() => null); // Only speed depends on it.
    }, QUIET_MS);
    return () => clearTimeout(timer);
  });
  return stop;
}
