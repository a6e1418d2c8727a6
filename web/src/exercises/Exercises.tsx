import "virtual:words/exercises";
import { reportResult } from "../host/messages";
import { type ExerciseId, exerciseIds } from "../state/exerciseIds";
import { number, t } from "../ui/i18n";
import { exerciseKey, savedWork } from "./saved";
import { Workbench } from "./Workbench";

interface Props {
  id: string;
  compact: boolean;
  onChoose(id: string): void;
}

const workOn = (id: ExerciseId) => savedWork(exerciseKey(id));

export function Exercises({ id, compact, onChoose }: Props) {
  const chosen = exerciseIds.find((known) => known === id);
  return (
    <div class="exercises stack">
      {!chosen && <p class="notice error">{t("exercises.unknown")}</p>}
      {!(compact && chosen) && <Chooser chosen={chosen} onChoose={onChoose} />}
      {chosen && (
        <Workbench
          exercise={chosen}
          storage={workOn(chosen)}
          compact={compact}
          onMarked={({ passed, score }) => reportResult({ exercise: chosen, passed, score: score / 100 })}
        />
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
          {workOn(id).work.value.passed && <span class="exercise-done"> ✓ {t("exercises.done")}</span>}
        </button>
      ))}
    </nav>
  );
}
