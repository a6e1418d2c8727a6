/** The state of one exercise. It outlives the view, so work survives a change of page even with no storage. */

import { contentOf } from "virtual:exercises";
import { signal } from "@preact/signals";
import { reportResult } from "../host/messages";
import type { ExerciseId } from "../state/exerciseIds";
import type { Ending } from "./report";
import { run } from "./runner";
import { restore, save, type Work } from "./saved";

export class Desk {
  readonly work;
  readonly phase = signal<"idle" | "loading" | "running">("idle");
  readonly last = signal<{ code: string; ending: Ending } | undefined>(undefined);
  /** The code that Reset replaced, until the next edit. */
  readonly discarded = signal<string | undefined>(undefined);

  constructor(readonly id: ExerciseId) {
    this.work = signal(restore(id) ?? { code: contentOf(id).starter, hints: 0, passed: false });
  }

  update(change: Partial<Work>): void {
    this.work.value = { ...this.work.value, ...change };
    save(this.id, this.work.value);
  }

  edit(code: string): void {
    this.discarded.value = undefined;
    this.update({ code });
  }

  reset(): void {
    const { code } = this.work.value;
    if (code === contentOf(this.id).starter) return;
    this.discarded.value = code;
    this.update({ code: contentOf(this.id).starter });
  }

  async run(): Promise<void> {
    if (this.phase.value !== "idle") return;
    const { code } = this.work.value;
    this.phase.value = "loading";
    const ending = await run({ exercise: this.id, code }, () => {
      this.phase.value = "running";
    });
    this.last.value = { code, ending };
    this.phase.value = "idle";
    if (ending.kind === "unstarted") return;

    const report = ending.kind === "graded" ? ending.report : undefined;
    const passed = report?.mistake === null;
    if (passed) this.update({ passed });
    // Rounded down, so that only a pass scores 1.
    const score = report ? Math.floor((100 * report.right) / report.total) / 100 : 0;
    reportResult({ exercise: this.id, passed, score });
  }
}

const desks = new Map<ExerciseId, Desk>();

export function deskFor(id: ExerciseId): Desk {
  const desk = desks.get(id) ?? new Desk(id);
  desks.set(id, desk);
  return desk;
}
