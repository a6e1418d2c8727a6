/** The trimmed history and the Python that makes it, to copy or to download. */
import { CopyButton } from "../controls/CopyButton";
import { download } from "../editor/download";
import { t } from "../i18n";
import { ask } from "../playground/bridge";

const fetchText = (op: string) => async () => {
  const reply = await ask<{ text: string }>(op);
  return reply.problem ? "" : reply.text;
};

export function Takeaway() {
  const offers = [
    ["result", "trimmed.json"],
    ["call", "trim.py"],
  ] as const;
  return (
    <div class="takeaway">
      {offers.map(([op, file]) => (
        <div key={op} class="line">
          <CopyButton text={fetchText(op)} label={t(`takeaway.copy.${op}`)} />
          <button type="button" class="quiet" onClick={async () => download(file, await fetchText(op)())}>
            {t("takeaway.download", { file })}
          </button>
        </div>
      ))}
    </div>
  );
}
