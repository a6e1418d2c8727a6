import "virtual:words/exercises";
import { contentOf } from "virtual:exercises";
import { useEffect } from "preact/hooks";
import { t } from "../ui/i18n";
import { Prose } from "../ui/Prose";
import { type Desk, deskFor } from "./desk";
import { Editor } from "./Editor";
import { Listing } from "./Listing";
import { type Mark, release, Unstarted } from "./marker";
import { Rules } from "./Rules";
import type { WorkStorage } from "./saved";
import "./exercises.css";

interface Props {
  exercise: string;
  /** Keep it the same object from one render to the next. */
  storage: WorkStorage;
  /** Whether these are offered. */
  hints?: boolean;
  solution?: boolean;
  seed?: number;
  /** Folds the example away, for an embed. */
  compact?: boolean;
  onMarked?(mark: Mark, code: string): void;
}

const upTo = (last: number) => Array.from({ length: last }, (_, i) => i + 1);

/** One whole exercise: its statement, the editor with the last result, and help. */
export function Workbench({
  exercise,
  storage,
  hints = true,
  solution = true,
  seed,
  compact,
  onMarked,
}: Props) {
  const desk = deskFor(exercise, storage);
  useEffect(() => release, []);
  const run = async () => {
    const { code } = desk;
    const mark = await desk.run(seed);
    if (mark) onMarked?.(mark, code);
  };
  return (
    <div class="exercises">
      <div class="exercise" key={exercise}>
        <Statement desk={desk} compact={compact} />
        <Editor desk={desk} onRun={run} />
        {(hints || solution) && (
          <div class="exercise-help stack">
            <h3>{t("exercises.stuck")}</h3>
            {hints && <Hints desk={desk} />}
            {solution && <Solution desk={desk} />}
          </div>
        )}
      </div>
    </div>
  );
}

function Statement({ desk: { id, last }, compact }: { desk: Desk; compact?: boolean }) {
  const { paragraphs, points, example } = contentOf(id);
  const ending = last.value?.ending;
  const unmarked = Object.entries(points).map(([name, worth]) => ({ name, points: worth }));
  return (
    <div class="exercise-statement stack">
      <h2>{t(`exercise.${id}.title`)}</h2>
      {upTo(paragraphs).map((n) => (
        <p key={n}>
          <Prose text={t(`exercise.${id}.intro${n}`)} />
        </p>
      ))}
      <Rules rules={!ending || ending instanceof Unstarted ? unmarked : ending.rules} />
      <details open={!compact}>
        <summary>{t("exercises.example")}</summary>
        <Listing text={example} testId="exercise-example" />
      </details>
    </div>
  );
}

function Hints({ desk: { id, storage } }: { desk: Desk }) {
  const all = contentOf(id).hints;
  const open = upTo(all).slice(0, storage.work.value.hints ?? 0);
  const more = open.length < all;
  return (
    <>
      <ol aria-live="polite" data-testid="exercise-hints">
        {open.map((n) => (
          <li key={n}>
            <Prose text={t(`exercise.${id}.hint${n}`)} />
          </li>
        ))}
      </ol>
      <p>
        {/* It stays after the last hint, so that the keyboard's focus is not lost. */}
        <button
          type="button"
          aria-disabled={!more}
          onClick={() => more && storage.update({ hints: open.length + 1 })}
        >
          {more ? t("exercises.hint", { next: open.length + 1, all }) : t("exercises.noHints")}
        </button>
      </p>
    </>
  );
}

function Solution({ desk: { id, storage } }: { desk: Desk }) {
  const { attempted, passed } = storage.work.value;
  if (!attempted && !passed) return <p class="hint">{t("exercises.tryFirst")}</p>;
  return (
    <details>
      <summary>{t("exercises.solution")}</summary>
      <Listing text={contentOf(id).solution} testId="exercise-solution" />
    </details>
  );
}
