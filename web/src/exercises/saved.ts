/** A learner's work in localStorage. The format's version is in the key, so versions never overwrite each other. */
import type { ReadonlySignal } from "@preact/signals";
import { SavedWork } from "../host/SavedWork";

export interface ExerciseWork {
  code: string;
  /** How many hints are open. */
  hints: number;
  /** Whether any run has passed. */
  passed: boolean;
  /** Whether any code but the starter has been run. */
  attempted?: boolean;
  /** The code that Reset replaced. It is kept until it is brought back, or another Reset replaces it. */
  discarded?: string;
}

/** Where one exercise's work is kept. With no `code` in it, the learner is shown the starter. */
export interface WorkStorage {
  work: ReadonlySignal<Partial<ExerciseWork>>;
  update(change: Partial<ExerciseWork>): void;
  /** False while the work lasts only as long as the page. */
  saving: ReadonlySignal<boolean>;
}

const opened = new Map<string, WorkStorage>();

/** There is one object for each exercise, so that its work outlives its view even with no storage. */
export function workOn(id: string): WorkStorage {
  const storage =
    opened.get(id) ?? new SavedWork<Partial<ExerciseWork>>(`wholeturn.exercise.v1.${id}`, {}, checked);
  opened.set(id, storage);
  return storage;
}

function checked(data: unknown): Partial<ExerciseWork> {
  const { code, hints, passed, attempted, discarded } = Object(data);
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  return {
    ...Object(data),
    code: text(code),
    hints: Math.max(0, Number(hints) || 0),
    passed: passed === true,
    attempted: attempted === true || undefined,
    discarded: text(discarded),
  };
}
