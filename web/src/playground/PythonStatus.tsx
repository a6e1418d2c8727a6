import { python } from "../engine/client";
import { outdated } from "../host/deployment";
import { t } from "../ui/i18n";
import "../ui/status.css";

/** Nothing while all is well; otherwise how far Python has loaded, or why it has not. */
export function PythonStatus() {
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
      <label class="python-loading hint">
        {label}
        <progress value={now.downloaded} />
      </label>
    );
  }
  if (now.phase !== "failed") return null;
  return (
    <div class="notice error line" role="alert">
      <span>{t(`python.failed.${now.reason}`)}</span>
      {now.detail && <code>{now.detail.trim().split("\n").at(-1)}</code>}
      <button type="button" onClick={() => python.start()}>
        {t("python.retry")}
      </button>
    </div>
  );
}
