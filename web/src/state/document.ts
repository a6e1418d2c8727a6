/**
 * The document: all that the user has given, as one immutable value that JSON can hold.
 *
 * The picture, the verdict, the exports and the link are all derived from it by Python, so they cannot
 * disagree. This file has the ways in which one document becomes another, and store.ts has the current one.
 */
import type { BudgetLine, Repair, Settings } from "../engine/protocol";

export const TABS = ["turns", "shortcut", "strategies", "counts"] as const;

export interface PanelInputs {
  tab: (typeof TABS)[number];
  keepLast: number;
  keepFirst: boolean;
  find: string;
}

export interface Doc {
  /** The history, as it was typed. */
  readonly text: string;
  /** The example that was opened last. It is still on show for as long as `text` is its text. */
  readonly example: string;
  readonly budget: number;
  /** Where the text states a budget. Null if it does not, or until Python has read it. */
  readonly budgetLine: BudgetLine | null;
  /** Set from an edit of the text until Python has read it. The text's budget line then sets the budget. */
  readonly edited?: true;
  /** The options of `fit`, pins included. */
  readonly settings: Settings;
  /** The view that is open, and the inputs of the views. */
  readonly panel: PanelInputs;
  /** The API's error, as it was pasted. */
  readonly error: string;
  /** What Repair did, if the text came from it. */
  readonly repair?: Omit<Repair, "text">;
}

export type SettingChanges = { [Name in keyof Settings]?: Settings[Name] | undefined };

/** The text with its budget line in step. Leaving `text` alone spares Python a new reading on every move. */
export function shownText({ text, budget, budgetLine }: Doc): string {
  if (!budgetLine || budgetLine.value === budget) return text;
  return text.slice(0, budgetLine.start) + budget + text.slice(budgetLine.end);
}

export function withBudget(doc: Doc, budget: number): Doc {
  return { ...doc, budget, edited: undefined };
}

/** An option that is undefined or empty is taken out. */
export function withSettings(doc: Doc, changes: SettingChanges): Doc {
  const entries = Object.entries({ ...doc.settings, ...changes });
  const given = entries.filter(([, value]) => value !== undefined && `${value}` !== "");
  return { ...doc, settings: Object.fromEntries(given) };
}

export function withPanel(doc: Doc, changes: Partial<PanelInputs>): Doc {
  return { ...doc, panel: { ...doc.panel, ...changes } };
}

export function withText(doc: Doc, text: string): Doc {
  if (text === doc.text && doc.budgetLine) return withBudget(doc, doc.budgetLine.value);
  // A known total was the total of the old text.
  const uncounted = withSettings(doc, { known_tokens: undefined });
  return { ...uncounted, text, budgetLine: null, edited: true, repair: undefined };
}

/** Drops the settings that describe one history and would mislead on another. */
export function withoutHistorySettings(doc: Doc): Doc {
  return withSettings(doc, { pin: undefined, format: undefined, model: undefined });
}

export function withRepair(doc: Doc, { text, ...repair }: Repair): Doc {
  // The indices have moved, but the size has hardly changed.
  const changes = { pin: undefined, known_tokens: doc.settings.known_tokens };
  return { ...withSettings(withText(doc, text), changes), repair };
}

/** Takes in what Python found when it read the text. */
export function withReading(doc: Doc, budgetLine: BudgetLine | null): Doc {
  if (!doc.edited && Boolean(doc.budgetLine) === Boolean(budgetLine)) return doc;
  const budget = doc.edited && budgetLine ? budgetLine.value : doc.budget;
  return { ...doc, budget, budgetLine, edited: undefined };
}
