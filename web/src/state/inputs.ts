/** All that the playground stores. The rest is derived from it by Python. */
import { opening } from "virtual:examples";
import { batch, computed, signal } from "@preact/signals";
import type { BudgetLine, Example, PanelInputs, Settings } from "../engine/protocol";

export const DEFAULT_PANEL = opening.panel;

export const text = signal(opening.text);
export const budget = signal(opening.budget);
export const settings = signal<Settings>({});
export const panel = signal<PanelInputs>(DEFAULT_PANEL);

const chosen = signal({ name: "lesson", data: opening });
/** The built-in example, for as long as its text is unchanged. */
export const example = computed(() => (chosen.value.data.text === text.value ? chosen.value : null));

/** The budget line of `text`. Null if it has none, or until Python has read it. */
const budgetLine = signal(opening.budgetLine);
/** Whether the text was changed after the budget was, so that its budget line has the last word. */
let textIsNewer = false;

/** The text with its budget line in step. Storing it apart spares Python a new reading on every move. */
export const shownText = computed(() => {
  const line = budgetLine.value;
  if (!line || line.value === budget.value) return text.value;
  return text.value.slice(0, line.start) + budget.value + text.value.slice(line.end);
});

export function setBudget(value: number): void {
  textIsNewer = false;
  budget.value = value;
}

export function noteBudgetLine(line: BudgetLine | null): void {
  batch(() => {
    if (line && textIsNewer) budget.value = line.value;
    textIsNewer = false;
    budgetLine.value = line;
  });
}

export function editText(value: string): void {
  batch(() => {
    textIsNewer = true;
    // Typing the stored text back changes nothing that would make Python read it again.
    if (value === text.value && budgetLine.value) return noteBudgetLine(budgetLine.value);
    budgetLine.value = null;
    text.value = value;
    // A known total was the total of the old text.
    if (settings.value.known_tokens) change({ known_tokens: undefined });
  });
}

/** Drops the settings that describe one history and would mislead on another. */
export function forgetHistory(): void {
  change({ pin: undefined, format: undefined, model: undefined });
}

export function replaceText(value: string): void {
  batch(() => {
    editText(value);
    forgetHistory();
  });
}

export function change(changes: { [Name in keyof Settings]: Settings[Name] | undefined }): void {
  const entries = Object.entries({ ...settings.value, ...changes });
  settings.value = Object.fromEntries(
    entries.filter(([, value]) => value !== undefined && `${value}` !== ""),
  );
}

export function changePanel(changes: Partial<PanelInputs>): void {
  panel.value = { ...panel.value, ...changes };
}

export function openExample(name: string, data: Example): void {
  batch(() => {
    chosen.value = { name, data };
    text.value = data.text;
    budgetLine.value = data.budgetLine;
    setBudget(data.budget);
    settings.value = {};
    panel.value = data.panel;
  });
}
