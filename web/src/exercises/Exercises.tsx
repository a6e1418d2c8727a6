import "virtual:words/exercises";
import { contentOf } from "virtual:exercises";
import { useEffect } from "preact/hooks";
import { type ExerciseId, exerciseIds } from "../state/exerciseIds";
import { number, t } from "../ui/i18n";
import { Prose } from "../ui/Prose";
import { type Desk, deskFor } from "./desk";
import { Listing } from "./Listing";
import { release } from "./runner";
import { Workbench } from "./Workbench";
import "./exercises.css";

const upTo = (last: number) => Array.from({ length: last }, (_, i) => i + 1);

interface Props {
  id: string;
  compact: boolean;
  onChoose(id: string): void;
}

export function Exercises({ id, compact, onChoose }: Props) {
  const chosen = exerciseIds.find((known) => known === id);
  useEffect(() => release, []);
  return (
    <div class="exercises stack">
      {!chosen && <p class="notice error">{t("exercises.unknown")}</p>}
      {!(compact && chosen) && <Chooser chosen={chosen} onChoose={onChoose} />}
      {chosen && (
        <div class="exercise" key={chosen}>
          <Statement id={chosen} compact={compact} />
          <Workbench desk={deskFor(chosen)} />
          <Help desk={deskFor(chosen)} />
        </div>
      )}
    </div>
  );
}

function Chooser({ chosen, onChoose }: { chosen?: ExerciseId; onChoose(id: string): void }) {
  return (
    <nav class="exercise-chooser line" aria-label={t("exercises.chooser")}>
      {exerciseIds.map((id, i) => (
        <button type="button" key={id} aria-current={id === chosen} onClick={() => onChoose(id)}>
          {number(i + 1)}. {t(`exercise.${id}.title`)}
          {deskFor(id).work.value.passed && <span class="exercise-done"> ✓ {t("exercises.done")}</span>}
        </button>
      ))}
    </nav>
  );
}

function Statement({ id, compact }: { id: ExerciseId; compact: boolean }) {
  return (
    <div class="exercise-statement stack">
      <h2>{t(`exercise.${id}.title`)}</h2>
      <p>
        <Prose text={t(`exercise.${id}.intro`)} />
      </p>
      <ul>
        {upTo(contentOf(id).rules).map((n) => (
          <li key={n}>
            <Prose text={t(`exercise.${id}.rule${n}`)} />
          </li>
        ))}
      </ul>
      <p class="hint">
        <Prose text={t("exercises.message")} />
      </p>
      <details open={!compact}>
        <summary>{t("exercises.example")}</summary>
        <Listing text={contentOf(id).example} testId="exercise-example" />
      </details>
    </div>
  );
}

function Help({ desk }: { desk: Desk }) {
  const { hints } = contentOf(desk.id);
  const open = upTo(hints).slice(0, desk.work.value.hints);
  const more = open.length < hints;
  return (
    <div class="exercise-help stack">
      <h3>{t("exercises.stuck")}</h3>
      <ol aria-live="polite" data-testid="exercise-hints">
        {open.map((n) => (
          <li key={n}>
            <Prose text={t(`exercise.${desk.id}.hint${n}`)} />
          </li>
        ))}
      </ol>
      <p>
        {/* It stays after the last hint, so that the keyboard's focus is not lost. */}
        <button
          type="button"
          aria-disabled={!more}
          onClick={() => more && desk.update({ hints: open.length + 1 })}
        >
          {more ? t("exercises.hint", { next: open.length + 1, all: hints }) : t("exercises.noHints")}
        </button>
      </p>
      <details>
        <summary>{t("exercises.solution")}</summary>
        <Listing text={contentOf(desk.id).solution} testId="exercise-solution" />
      </details>
    </div>
  );
}
