/** Asking Python about a document. */
import { effect } from "@preact/signals";
import { type Operation, python, type Request } from "../engine/client";
import type { Doc } from "./document";
import { doc as current } from "./store";

const QUIET_MS = 400;

/** As much of a document as Python needs. A question in an assignment has no more than this. */
export type Posed = Pick<Doc, "text" | "budget" | "settings" | "confirmed" | "measured">;

export function ask<Op extends Operation>(doc: Posed, op: Op, request: Request<Op>, asked = python) {
  const { text, settings, budget, confirmed, measured } = doc;
  void asked.read(text); // Calls are answered in order, so there is no need to wait for it.
  return asked.call(op, { ...request, settings, budget, confirmed, measured });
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
