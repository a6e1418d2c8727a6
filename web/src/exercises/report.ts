/** What py/wholeturn/_exercises/grader.py reports, and how a run ends without a report. */
import type { Values } from "../ui/i18n";

export interface Report {
  right: number;
  total: number;
  mistake: { name: string; values: Values; rows: number[] } | null;
  figure: Figure | null;
  traceback: string;
  line: number | null;
  output: string;
  clipped: boolean;
}

export interface Figure {
  call: string;
  messages: [role: string, tokens: number, kind: string][];
  /** Where each turn starts, and last where the newest one ends. */
  edges: number[];
  /** Null if the function raised. */
  yours: Answer | null;
  right: Answer;
}

export interface Answer {
  text: string;
  kept: number[] | null;
  tokens: number;
}

export type Ending =
  | { kind: "graded"; report: Report }
  /** The learner's code took the interpreter down with it. */
  | { kind: "stopped"; cause: "timeout" | "crash" }
  /** The learner's code was never run. */
  | { kind: "unstarted"; cause: "download" | "start" | "hung"; detail: string };
