/** A learner's work in localStorage. The format's version is in the key, so versions never overwrite each other. */
import type { ReadonlySignal } from "@preact/signals";
import { SavedWork } from "../host/SavedWork";

export interface Work {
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
  work: ReadonlySignal<Partial<Work>>;
  update(change: Partial<Work>): void;
  /** False while the work lasts only as long as the page. */
  saving: ReadonlySignal<boolean>;
}

const opened = new Map<string, WorkStorage>();

export const exerciseKey = (id: string) => `wholeturn.exercise.v1.${id}`;

/** The work under `key`. There is one object for each key, so work outlives its view even with no storage. */
export function savedWork(key: string): WorkStorage {
  const storage = opened.get(key) ?? new SavedWork<Partial<Work>>(key, {}, checked);
  opened.set(key, storage);
  return storage;
}

function checked(data: unknown): Partial<Work> {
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
