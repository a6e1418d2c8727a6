/** What py/wholeturn/_page takes and gives. `python3 build.py build` or `check` writes generated.ts. */
import { type BudgetLine, OPTIONS, type Operations, type Problem, type View } from "./generated";

export * from "./generated";

export const TABS = ["turns", "shortcut", "strategies", "counts"] as const;
export const FORMATS: readonly string[] = OPTIONS.format.choices;

export interface PanelInputs {
  tab: (typeof TABS)[number];
  keepLast: number;
  keepFirst: boolean;
  find: string;
}

export type Reply<T> = (T & { problem?: undefined }) | { problem: Problem };
export type Panels = { [Tab in Exclude<PanelInputs["tab"], "turns">]: Operations[Tab]["answer"] };

/** A built-in example, with the answers that the build worked out for it. */
export interface Example {
  text: string;
  budgetLine: BudgetLine | null;
  budget: number;
  panel: PanelInputs;
  /** Each view holds from its budget up to the next one's. */
  views: [budget: number, view: View][];
  /** The answer for `panel` at `budget`. */
  shown: Panels[keyof Panels] | null;
}
