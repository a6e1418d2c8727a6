/** Calls to Python, and every way in which they fail as one kind of value: a sentence to show. */
import { type Operation, python, type Request } from "../engine/client";
import type { Operations } from "../engine/protocol";
import type { Sentence, Values } from "../ui/i18n";
import { lastLine } from "../ui/lastLine";

class Refused extends Error {
  constructor(readonly sentence: Sentence) {
    super(sentence[0]);
  }
}

/** A refusal in the page's own words. They are looked up when it is drawn, in the language of that moment. */
export const refusal = (key: string, values: Values = {}) => new Refused([key, values, key]);

export async function call<Op extends Operation>(op: Op, request: Request<Op>) {
  const answer = await python.call(op, request);
  if (answer.problem) throw new Refused(answer.problem.cause);
  return answer as Operations[Op]["answer"];
}

export type Outcome<T> = { value: T; reason?: undefined } | { value?: undefined; reason: Sentence };

export async function attempt<T>(task: () => Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await task() };
  } catch (error) {
    const detail = lastLine(String(error));
    return { reason: (error instanceof Refused ? error : refusal("teach.failed", { detail })).sentence };
  }
}
