/** What py/wholeturn/_page takes and gives. */
import type { Sentence } from "../ui/i18n";

/** Options of `wholeturn.fit`, under their Python names. One that is off is absent. */
export interface Settings {
  format?: string;
  model?: string;
  known_tokens?: number;
  reserve?: number;
  pin?: number[];
  pin_latest_user?: true;
  thinking?: string;
  keep_turns?: number;
  clear_results?: number;
  clear_exempt?: string[];
  clip_results?: number;
  note?: true;
  target?: number;
  summary_tokens?: number;
  retrieve?: number;
}

export const TABS = ["turns", "shortcut", "strategies", "counts"] as const;
export const FORMATS = ["lesson", "anthropic", "openai-chat", "openai-responses", "gemini", "bedrock"];

export interface PanelInputs {
  tab: (typeof TABS)[number];
  keepLast: number;
  keepFirst: boolean;
  find: string;
}

export interface Problem {
  cause: Sentence;
  line: number;
  column: number;
}
export type Reply<T> = (T & { problem?: undefined }) | { problem: Problem };

/** Where the number on the text's budget line stands. */
export interface BudgetLine {
  start: number;
  end: number;
  value: number;
}

export interface Finding {
  index: number | null;
  severity: "error" | "warning";
  sentence: Sentence;
  detail: string;
}

export interface Sheet {
  format: string;
  model: string;
  hasText: boolean;
  estimated: boolean;
  calibrated: boolean;
  messages: number;
  total: number;
  fixed: number;
  /** False while the findings of a long history are still to come. */
  checked: boolean;
  errors: number;
  warnings: number;
  repairable: boolean;
  findings: Finding[];
  ticks: number[];
}

export interface Verdict {
  fits: boolean;
  tokens: number;
  needed: number;
  reserve: number;
  measured: boolean;
  dropped: number;
  recalled: number;
  clipped: number;
  cleared: number;
  stripped: number;
  losesTyped: number | null;
}

export type Segment = [fate: "held" | "kept" | "dropped" | "recalled" | "note", before: number, sent: number];

export interface Message {
  index: number;
  role: string;
  kind: string;
  preview: string;
}

export interface Row extends Message {
  tokens: number;
  /** The size after a rewrite. */
  sent?: number;
  /** Counts from 1. The head is 0. */
  turn: number;
  opens: boolean;
  closes: boolean;
  dropped: boolean;
  why: string;
  links: number[];
  findings: Finding[];
  /** A note that goes in front of this message. */
  note?: { tokens: number; text: string };
}

export interface View {
  sheet: Sheet;
  verdict: Verdict;
  bar: Segment[];
  report: string;
  rows: Row[];
  needsText: boolean;
}

export interface Panels {
  shortcut: {
    rows: (Message & { byTurns: boolean; byCount: boolean; split: boolean })[];
    turnTokens: number | null;
    countTokens: number;
    losesTask: boolean;
    split: { call: number; result: number; refusal: string } | null;
  };
  strategies: {
    strategies: {
      name: string;
      settings: Settings;
      chosen: boolean;
      /** Absent where the strategy needs text that the history does not have. */
      outcome?: {
        tokens: number | null;
        bar: Segment[];
        turns: number;
        of: number;
        modelCalls: number;
        found: boolean | null;
      };
    }[];
    replay: {
      requests: [untrimmed: number, sent: number | null, resent: number][];
      breaks: number;
      resent: number;
      whole: boolean;
    };
  };
  counts: { quarter: number; error: [median: number, ninetieth: number] | null };
}

export interface Repair {
  text: string;
  edits: { action: string; place: number | string; causes: Sentence[] }[];
  count: number;
  unmended: number;
}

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
