/** Asking Python about a question. Several can be on one page, so each call names its own history. */
import { type Operation, python, type Request } from "../../engine/client";
import type { Settings } from "../../engine/protocol";

export interface Posed {
  text: string;
  budget: number;
  settings: Settings;
}

/** The indices of the messages that stay, or null for "cannot fit". */
export type Prediction = number[] | null;

export function askAbout<Op extends Operation>(posed: Posed, op: Op, extra: Request<Op>) {
  const { text, budget, settings } = posed;
  void python.read(text); // Calls are answered in order, so there is no need to wait for it.
  return python.call(op, { ...extra, budget, settings });
}

export function judge(posed: Posed, kept: Prediction) {
  return askAbout(posed, "judge", { kept });
}
