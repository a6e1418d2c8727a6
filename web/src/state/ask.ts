/** Asking Python about a document. */
import { effect } from "@preact/signals";
import { type Answer, type Operation, python, type Request } from "../engine/client";
import type { Doc } from "./document";
import { doc as current } from "./store";

const QUIET_MS = 400;

export function ask<Op extends Operation>(doc: Doc, op: Op, request: Request<Op>): Promise<Answer<Op>> {
  void python.read(doc.text); // Calls are answered in order, so there is no need to wait for it.
  return python.call(op, { ...request, settings: doc.settings, budget: doc.budget });
}

/** Has Python warm up for a paste, once it is there and the inputs have rested. Gives the way to call that off. */
export function rehearseWhenQuiet(): () => void {
  const stop = effect(() => {
    void current.value;
    if (python.status.value.phase !== "ready") return;
    const timer = setTimeout(() => {
      stop();
      python.call("rehearse", {}).catch(() => null); // Only speed depends on it.
    }, QUIET_MS);
    return () => clearTimeout(timer);
  });
  return stop;
}
