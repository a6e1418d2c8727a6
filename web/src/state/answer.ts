/** Keeps the drawn answer in step with the inputs: from the build's store until Python is there. */
import { batch, computed, effect, signal } from "@preact/signals";
import { Crashed, status } from "../engine/client";
import type { Problem, Row, View } from "../engine/protocol";
import { ask, coalesced, read } from "./bridge";
import { budget, example, noteBudgetLine, settings, text } from "./inputs";

export interface Answer extends View {
  text: string;
  budget: number;
}

/** The latest answer. It stays, marked as stale, while the text is unreadable or being read. */
export const answer = signal<Answer | null>(null);
export const problem = signal<Problem | null>(null);
/** Why Python could give no answer at all. */
export const failure = signal<string | null>(null);
export const STAGES = ["reading", "counting", "checking"] as const;
export const stage = signal<(typeof STAGES)[number] | null>(null);
export const stale = computed(() => problem.value !== null || answer.value?.text !== text.value);

/** Python takes long enough over such a text for its progress to be shown, and its findings to come last. */
export const isLong = computed(() => text.value.length > 200_000);

/** Whether the playground is on screen. Nothing starts Python before that. */
export const inView = signal(false);
/** The rows that a long list has in view. */
export const rowWindow = signal<[number, number]>([0, 40]);

/** The example, where the build's answers for it apply. */
export const stored = computed(() => (Object.keys(settings.value).length ? null : example.value?.data));

let version = 0;
let drawnVersion = 0;
let crashedOn: string | null = null;

/** A row that is the same as before stays the same object, so it is not drawn again. */
function unchanged(before: Row[]): (row: Row) => Row {
  return (row) => {
    const old = before[row.index - (before[0]?.index ?? 0)];
    return old && JSON.stringify(old) === JSON.stringify(row) ? old : row;
  };
}

function draw(next: Answer, asOf: number, source: "stored" | "live"): void {
  if (asOf < drawnVersion) return;
  drawnVersion = asOf;
  batch(() => {
    answer.value = { ...next, rows: next.rows.map(unchanged(answer.peek()?.rows ?? [])) };
    problem.value = failure.value = null;
  });
  document.documentElement.dataset.answer = source;
}

async function compute(): Promise<void> {
  const asked = text.peek();
  const isNew = answer.peek()?.text !== asked;
  if (isNew) stage.value = "reading";
  const reading = await read();
  if (text.peek() !== asked) return;
  if (reading.problem) {
    problem.value = reading.problem;
    return;
  }
  noteBudgetLine(reading.budgetLine);
  if (isNew) stage.value = "counting";
  for (const unchecked of isNew && isLong.peek() ? [true, false] : [false]) {
    const [asOf, budgeted] = [version, budget.peek()];
    const view = await ask<View>("view", { window: rowWindow.peek(), unchecked });
    if (text.peek() !== asked) return;
    if (view.problem) problem.value = view.problem;
    else draw({ ...view, text: asked, budget: budgeted }, asOf, "live");
    if (unchecked) stage.value = "checking";
  }
}

export const refresh = coalesced(async () => {
  try {
    await compute();
    crashedOn = null;
  } catch (error) {
    // One crash may be chance. A second on the same text would only repeat.
    if (error instanceof Crashed && crashedOn !== text.peek()) refresh();
    else failure.value = String((error as Error).message.trim().split("\n").at(-1));
    crashedOn = text.peek();
  } finally {
    stage.value = null;
  }
});

const phase = computed(() => status.value.phase);

export function keepAnswered(): void {
  effect(() => {
    void [text.value, settings.value, rowWindow.value];
    const budgeted = budget.value;
    version++;
    const view = stored.value?.views.findLast(([from]) => from <= budgeted)?.[1];
    if (view && status.peek().phase !== "ready") {
      draw({ ...view, text: text.peek(), budget: budgeted }, version, "stored");
    } else if (inView.value) {
      queueMicrotask(refresh);
    }
  });
  effect(() => {
    if (phase.value === "ready" && !failure.peek()) queueMicrotask(refresh);
  });
}
