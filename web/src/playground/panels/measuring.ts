/** Carries Python's candidates to Claude's count_tokens, and the counts back. */

import { ask } from "../../state/ask";
import type { Doc } from "../../state/document";
import { t } from "../../ui/i18n";

const TIME_LIMIT_MS = 30_000;

export type Measurement = { calls: number } & ({ measured: number; estimated: number } | { needed: number });

/** Gives null if the inputs changed on the way. Throws an Error whose message is fit to show. */
export async function measure(doc: Doc, key: string, unchanged: () => boolean): Promise<Measurement | null> {
  let reply = {};
  for (let calls = 0; unchanged(); calls++) {
    const step = await ask(doc, "measure", reply);
    if (step.problem) break;
    if (!("body" in step)) return { ...step, calls };
    reply = { count: await count(key, step.body, step.betas) };
  }
  return null;
}

async function count(key: string, body: string, betas: string): Promise<number> {
  if (!/^[!-~]+$/.test(key)) throw new Error(t("measure.error.key"));
  const response = await fetch(`${CLAUDE_ORIGIN}/v1/messages/count_tokens`, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "x-api-key": key,
      "anthropic-version": "2023-06-01",
      "anthropic-dangerous-direct-browser-access": "true",
      ...(betas && { "anthropic-beta": betas }),
    },
    body,
    redirect: "error", // The key goes to this origin and no other.
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  }).catch((error: Error) => {
    throw new Error(t(error.name === "TimeoutError" ? "measure.error.time" : "measure.error.network"));
  });
  const reply = await response.json().catch(() => null);
  if (response.ok && Number.isInteger(reply?.input_tokens)) return reply.input_tokens;
  const said = String(reply?.error?.message ?? "").slice(0, 400);
  // An organisation that forbids browsers is refused with the same status as a bad key.
  if (/\bCORS\b|browser/i.test(said)) throw new Error(t("measure.error.browser"));
  if (response.status === 401) throw new Error(t("measure.error.key"));
  if (response.status === 429) throw new Error(t("measure.error.rate"));
  throw new Error(t("measure.error.refused", { status: `${response.status} ${said}`.trim() }));
}
