/** A learner's work in localStorage. The format's version is in the key, so versions never overwrite each other. */
import { signal } from "@preact/signals";

export interface Work {
  code: string;
  /** How many hints are open. */
  hints: number;
  /** Whether any run has passed. */
  passed: boolean;
}

/** False once storage has refused, as it does in a sandboxed frame or when it is blocked or full. */
export const saving = signal(true);

const key = (id: string) => `wholeturn.exercise.v1.${id}`;

export function restore(id: string): Work | undefined {
  try {
    const work = JSON.parse(localStorage.getItem(key(id)) ?? "null");
    if (typeof work?.code !== "string") return undefined;
    return { code: work.code, hints: Math.max(0, Number(work.hints) || 0), passed: work.passed === true };
  } catch (error) {
    if (!(error instanceof SyntaxError)) saving.value = false;
    return undefined;
  }
}

export function save(id: string, work: Work): void {
  try {
    localStorage.setItem(key(id), JSON.stringify(work));
    saving.value = true;
  } catch {
    saving.value = false;
  }
}
