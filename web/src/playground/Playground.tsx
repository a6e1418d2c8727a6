import { type Answer, answer, problem, stale } from "../state/answer";
import { TABS } from "../state/document";
import { originalOf } from "../state/examples";
import { doc, example, panel, setPanel, settings } from "../state/store";
import { Fold } from "../ui/Fold";
import { t } from "../ui/i18n";
import { lazy } from "../ui/lazy";
import { Prose } from "../ui/Prose";
import { Budget } from "./Budget";
import { Drawing } from "./Drawing";
import { Editor } from "./Editor";
import { Findings } from "./Findings";
import { Pins } from "./Pins";
import { PythonStatus } from "./PythonStatus";
import { Report } from "./Report";
import { Rows } from "./Rows";
import { Takeaway } from "./Takeaway";
import { Verdict } from "./Verdict";
import "./playground.css";
import "./rows.css";

const Panel = lazy(async () => (await import("./panels/Panel")).Panel);
const Options = lazy(async () => (await import("./Options")).Options);
const Refusal = lazy(async () => (await import("./Refusal")).Refusal);
const Source = lazy(async () => (await import("./Source")).Source);

/** `compact` is an embed, which has the editor only if it is `editable`. */
export function Playground({ compact, editable }: { compact: boolean; editable: boolean }) {
  return (
    <div class={`playground ${editable ? "editable" : ""}`}>
      <div class="top">
        <Notice compact={compact} />
        <Budget />
        <Verdict />
        <PythonStatus slim />
      </div>
      <Picture compact={compact} editable={editable} />
      {editable && (
        <div class="side">
          <Editor />
          {!compact && <Folds />}
        </div>
      )}
    </div>
  );
}

function Notice({ compact }: { compact: boolean }) {
  const name = example.value && originalOf(example.value.name);
  return (
    <p class="notice-line">
      {name && <b>{t(`example.${name}.name`)}. </b>}
      {/* The history in an embed is its author's, and not the reader's. */}
      {!name && !compact && <b>{t("example.own")}. </b>}
      <Prose text={name ? t(`example.${name}.notice`) : t("example.own-notice")} />
    </p>
  );
}

function Folds() {
  const count = Object.keys(settings.value).length;
  return (
    <div>
      {answer.value?.sheet.hasText && (
        <Fold title={t("refusal.name")} opensOn={doc.value.error}>
          <Refusal />
        </Fold>
      )}
      <Fold title={count ? t("options.name-set", { count }) : t("options.name")}>
        <Options />
      </Fold>
    </div>
  );
}

function Picture({ compact, editable }: { compact: boolean; editable: boolean }) {
  const now = answer.value;
  const { tab } = panel.value;
  if (!now) return <div class="picture" aria-busy="true" />;
  return (
    <section
      class={`picture stack ${stale.value ? "stale" : ""}`}
      aria-label={t("picture.name")}
      inert={stale.value}
    >
      <h2 class="unseen">{t("picture.name")}</h2>
      {!compact && <Tabs {...now} />}
      {editable && (tab === "turns" || now.sheet.errors > 0) && <Findings {...now} />}
      {editable && <Pins />}
      {now.needsText && <p class="notice">{t("picture.needs-text")}</p>}
      {tab === "turns" ? (
        <>
          <Drawing {...now} />
          <Rows {...now} />
        </>
      ) : (
        <Panel tab={tab} answer={now} />
      )}
      {tab !== "shortcut" && <Outputs answer={now} compact={compact} />}
    </section>
  );
}

function Outputs({ answer: { report, sheet, verdict }, compact }: { answer: Answer; compact: boolean }) {
  return (
    <>
      <Report
        report={problem.value ? "" : report}
        estimated={sheet.estimated && verdict.fits && !verdict.measured}
      />
      {!compact && sheet.hasText && verdict.fits && <Takeaway />}
      {!compact && sheet.schematic && (
        <Fold title={t("source.name")}>
          <Source />
        </Fold>
      )}
    </>
  );
}

function Tabs({ sheet }: Answer) {
  const current = panel.value.tab;
  return (
    <div class="tabs">
      {TABS.filter((tab) => tab !== "counts" || sheet.hasText || tab === current).map((tab) => (
        <button key={tab} type="button" aria-pressed={tab === current} onClick={() => setPanel({ tab })}>
          {t(`tab.${tab}`)}
        </button>
      ))}
    </div>
  );
}
