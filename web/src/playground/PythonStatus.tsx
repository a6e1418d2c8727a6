import { python } from "../engine/client";
import { outdated } from "../host/deployment";
import { t } from "../ui/i18n";
import { lastLine } from "../ui/lastLine";
import "./pythonStatus.css";

/**
 * Nothing while all is well; otherwise how far Python has loaded, or why it has not.
 * On a screen that is already in use, the progress is `slim`: a bar along the window's top edge.
 */
export function PythonStatus({ slim = false }) {
  const now = python.status.value;
  if (outdated.value) {
    return (
      <div class="notice line" role="alert">
        <span>{t("python.outdated")}</span>
        <button type="button" onClick={() => location.reload()}>
          {t("python.reload")}
        </button>
      </div>
    );
  }
  if (now.phase === "loading") {
    const arrived = now.downloaded >= 1;
    const label = arrived
      ? t("python.starting")
      : t("python.downloading", { percent: Math.round(now.downloaded * 100) });
    return (
      <label class={slim ? "python-loading slim" : "python-loading hint"} title={label}>
        <span class={slim ? "unseen" : ""}>{label}</span>
        <progress value={now.downloaded} />
      </label>
    );
  }
  if (now.phase !== "failed") return null;
  return (
    <div class="notice error line" role="alert">
      <span>{t(`python.failed.${now.reason}`)}</span>
      {now.detail && <code>{lastLine(now.detail)}</code>}
      <button type="button" onClick={() => python.start()}>
        {t("python.retry")}
      </button>
    </div>
  );
}
