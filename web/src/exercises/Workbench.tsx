import { contentOf } from "virtual:exercises";
import { useEffect, useMemo, useState } from "preact/hooks";
import { CodeEditor } from "../ui/CodeEditor";
import { download } from "../ui/download";
import { t } from "../ui/i18n";
import { Prose } from "../ui/Prose";
import type { Desk } from "./desk";
import { pythonEditing } from "./python";
import { Evidence, Verdict } from "./Result";
import { downloaded, prepare } from "./runner";
import { saving } from "./saved";

/** The editor, its buttons, and the result of the last run. */
export function Workbench({ desk }: { desk: Desk }) {
  const extensions = useMemo(() => pythonEditing(() => desk.run()), [desk]);
  const [jumpTo, setJumpTo] = useState<{ line: number; column: number }>();
  const { code } = desk.work.value;
  const phase = desk.phase.value;
  const last = desk.last.value;
  const discarded = desk.discarded.value;

  useEffect(() => {
    if (last && last.ending.kind !== "unstarted") prepare();
  }, [last]);

  return (
    <div class="exercise-workbench stack" data-testid="exercise-workbench" data-phase={phase}>
      <div onFocusIn={prepare}>
        <CodeEditor
          value={code}
          onChange={(edited) => desk.edit(edited)}
          label={t("exercises.editor")}
          extensions={extensions}
          testId="exercise-code"
          jumpTo={jumpTo}
        />
      </div>
      <div class="line">
        <button
          type="button"
          class="primary"
          data-testid="exercise-run"
          aria-disabled={phase !== "idle"}
          onClick={() => desk.run()}
        >
          {t("exercises.run")}
        </button>
        <button
          type="button"
          class="quiet"
          onClick={() => (discarded === undefined ? desk.reset() : desk.edit(discarded))}
        >
          {discarded === undefined ? t("exercises.reset") : t("exercises.undoReset")}
        </button>
        <button type="button" class="quiet" onClick={() => download(contentOf(desk.id).file, code)}>
          {t("exercises.download")}
        </button>
      </div>
      <p class="hint">
        <span class="exercise-keys">
          <Prose text={t("exercises.keys")} />{" "}
        </span>
        {saving.value ? t("exercises.saved") : t("exercises.notSaved")}
      </p>
      <div role="status" data-testid="exercise-verdict">
        {phase === "idle" && last && <Verdict ending={last.ending} />}
        {phase === "loading" && <Loading />}
        {phase === "running" && <p class="notice">{t("exercises.running")}</p>}
      </div>
      {phase === "idle" && last?.ending.kind === "graded" && (
        <Evidence report={last.ending.report} onJump={(line) => setJumpTo({ line, column: 1 })} />
      )}
      {phase === "idle" && last && last.code !== code && <p class="hint">{t("exercises.changed")}</p>}
    </div>
  );
}

function Loading() {
  const label = t("python.starting");
  return (
    <p class="notice line">
      {label}
      {downloaded.value < 1 && <progress value={downloaded.value} aria-label={label} />}
    </p>
  );
}
