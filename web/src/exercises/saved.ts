/** A learner's work in localStorage. The format's version is in the key, so versions never overwrite each other. */
import { type ReadonlySignal, signal } from "@preact/signals";
import { forLearner, readOwn } from "../host/learner";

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
  const storage = opened.get(key) ?? new SavedWork(key);
  opened.set(key, storage);
  return storage;
}

/** Other tabs may have the same work open. So it follows their changes, and writes only its own. */
class SavedWork implements WorkStorage {
  readonly work = signal<Partial<Work>>({});
  readonly saving = signal(true);
  /** What storage has refused so far, as it does in a sandboxed frame or when it is blocked or full. */
  private unsaved: Partial<Work> = {};

  constructor(private readonly key: string) {
    this.refresh();
    addEventListener("storage", (event) => event.key === forLearner(key) && this.refresh());
    addEventListener("pageshow", () => this.refresh()); // A page that Back brings from the cache heard nothing.
  }

  update(change: Partial<Work>): void {
    Object.assign(this.unsaved, change);
    this.refresh();
    try {
      localStorage.setItem(forLearner(this.key), JSON.stringify(this.work.value));
      this.unsaved = {};
      this.saving.value = true;
    } catch {
      this.saving.value = false;
    }
  }

  private refresh(): void {
    this.work.value = { ...this.stored(), ...this.unsaved };
  }

  private stored(): Partial<Work> {
    try {
      const text = readOwn(this.key);
      // If storage has been cleared, what is on the screen is still the learner's.
      return text === null ? this.work.peek() : checked(JSON.parse(text));
    } catch (error) {
      if (!(error instanceof SyntaxError)) this.saving.value = false;
      return {};
    }
  }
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
