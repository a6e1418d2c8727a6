/** Asking Python about a document. */
import { effect } from "@preact/signals";
import { type Answer, Interpreter, type Operation, python, type Request } from "../engine/client";
import type { Doc } from "./document";
import { doc as current } from "./store";

const QUIET_MS = 400;

/** From about this many characters on, a comparison takes longer than the slider can wait. */
const SLOW_FROM = 100_000;

/** A second Python, which starts when it is first asked. */
const spare = new Interpreter();

/** As much of a document as Python needs. A question in an assignment has no more than this. */
export type Posed = Pick<Doc, "text" | "budget" | "settings" | "confirmed" | "measured">;

function askOf<Op extends Operation>(asked: Interpreter, doc: Posed, op: Op, request: Request<Op>) {
  const { text, settings, budget, confirmed, measured } = doc;
  void asked.read(text); // Calls are answered in order, so there is no need to wait for it.
  return asked.call(op, { ...request, settings, budget, confirmed, measured });
}

export function ask<Op extends Operation>(doc: Posed, op: Op, request: Request<Op>): Promise<Answer<Op>> {
  return askOf(python, doc, op, request);
}

/** For work that can take seconds on a long history. There it goes to a second Python, so the slider never waits. */
export function askAside<Op extends Operation>(doc: Doc, op: Op, request: Request<Op>): Promise<Answer<Op>> {
  if (doc.text.length < SLOW_FROM || spare.status.peek().phase === "failed") return ask(doc, op, request);
  return new Promise((resolve, reject) => {
    const stop = effect(() => {
      if (spare.status.value.phase === "failed") ask(doc, op, request).then(resolve, reject).finally(stop);
    });
    askOf(spare, doc, op, request).then(resolve, reject).finally(stop);
  });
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
