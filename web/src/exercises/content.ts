/** Each exercise's code. Its words are in the catalogues, under `exercise.<id>`. */

import type { ExerciseId } from "../state/exerciseIds";
import trimSolution from "./code/trim_solution.py";
import trimStarter from "./code/trim_starter.py";
import truncateSolution from "./code/truncate_solution.py";
import truncateStarter from "./code/truncate_starter.py";

interface Content {
  file: string;
  starter: string;
  solution: string;
  example: string;
}

export const RULES = [1, 2, 3, 4, 5];
export const HINTS = [1, 2, 3];

export const contents: Record<ExerciseId, Content> = {
  trim: {
    file: "trim.py",
    starter: trimStarter,
    solution: trimSolution,
    example: `h = [
  Message("user", 500, "task"),
  Message("assistant", 100, "tool_use"),
  Message("user", 900, "tool_result"),
  Message("assistant", 100, "tool_use"),
  Message("user", 200, "tool_result"),
]
assert trim(h, 1800) == [0, 1, 2, 3, 4]
assert trim(h, 1000) == [0, 3, 4]
assert trim(h, 700) is None`,
  },
  truncate: {
    file: "truncate_history.py",
    starter: truncateStarter,
    solution: truncateSolution,
    example: `h = [
  Message("user", 500, "task"),
  Message("assistant", 100, "tool_use"),
  Message("assistant", 120, "tool_use"),
  Message("user", 900, "tool_result"),
  Message("user", 700, "tool_result"),
  Message("assistant", 80, "tool_use"),
  Message("user", 200, "tool_result"),
]
short = [h[0], h[5], h[6]]
assert truncate_history(h, 1) == short
assert truncate_history(h, 2) == short
assert truncate_history(h, 5) in (
  h,      # The cut moves back,
  short,  # or forward.
)`,
  },
};
