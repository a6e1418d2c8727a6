import { t } from "../ui/i18n";
import { Prose } from "../ui/Prose";
import { Comparison } from "./Comparison";
import { Listing } from "./Listing";
import type { Ending, Report } from "./report";

/** How the run ended, in few enough words to be read aloud. */
export function Verdict({ ending }: { ending: Ending }) {
  if (ending.kind === "unstarted") {
    return (
      <div class="notice error">
        <p>
          {t(`python.failed.${ending.cause}`)} {t("exercises.retry")}
        </p>
        <code>{ending.detail.trim().split("\n").at(-1)}</code>
      </div>
    );
  }
  if (ending.kind === "stopped") return <Failed name={ending.cause} text={t(`stopped.${ending.cause}`)} />;
  const { mistake, total } = ending.report;
  if (mistake) return <Failed name={mistake.name} text={t(`grader.${mistake.name}`, mistake.values)} />;
  return (
    <div class="notice" data-result="passed">
      <h3>✓ {t("exercises.passed")}</h3>
      <p>{t("exercises.allRight", { total })}</p>
    </div>
  );
}

function Failed({ name, text }: { name: string; text: string }) {
  return (
    <div class="notice error" data-result={name}>
      <h3>
        <Prose text={t(`mistake.${name}`)} />
      </h3>
      <p>
        <Prose text={text} />
      </p>
    </div>
  );
}

/** What stands behind the verdict: the traceback, the failing history and what the code printed. */
export function Evidence({ report, onJump }: { report: Report; onJump(line: number): void }) {
  const { mistake, figure, traceback, line, output, clipped, right, total } = report;
  return (
    <>
      {traceback && <Listing text={traceback} testId="exercise-traceback" />}
      {line !== null && (
        <p>
          <button type="button" onClick={() => onJump(line)}>
            {t("exercises.goToLine", { line })}
          </button>
        </p>
      )}
      {mistake && figure && (
        <Comparison
          figure={figure}
          marked={mistake.rows}
          caption={t("exercises.smallest", { right, total })}
        />
      )}
      {output && (
        <>
          <p class="hint">
            <Prose
              text={figure ? t("exercises.printedFor", { call: figure.call }) : t("exercises.printed")}
            />
          </p>
          <Listing text={output} testId="exercise-output" />
          {clipped && <p class="hint">{t("exercises.clipped")}</p>}
        </>
      )}
    </>
  );
}
