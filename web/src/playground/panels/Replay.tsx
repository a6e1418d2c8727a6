import type { Replay as Replayed } from "../../engine/protocol";
import { t } from "../../ui/i18n";

/** One column for each request of the run: what was sent, and how much of that had been sent before. */
export function Replay({ requests, breaks, resent, whole, budget }: Replayed & { budget: number }) {
  const top = Math.max(1, ...requests.map(([untrimmed]) => Math.min(1.05 * untrimmed, 1.6 * budget)));
  const height = (tokens: number) => `${Math.min(100, (100 * tokens) / top)}%`;
  const summary = [
    breaks ? t("replay.breaks", { count: breaks, resent }) : t("replay.no-breaks"),
    whole ? "" : t("replay.first", { count: requests.length }),
  ].join(" ");
  return (
    <figure class="replay stack">
      <h3>{t("replay.name")}</h3>
      <div class="columns" role="img" aria-label={summary}>
        {requests.map(([untrimmed, sent, again], turn) => (
          <div
            key={turn}
            title={
              sent === null ? t("strategies.cannot") : t("replay.column", { turn: turn + 1, sent, again })
            }
          >
            <i class="untrimmed" style={{ blockSize: height(untrimmed) }} />
            <i class="kept" style={{ blockSize: height(sent ?? 0) }} />
            <i class="resent" style={{ blockSize: height(again) }} />
          </div>
        ))}
        {budget <= top && <span class="limit" style={{ insetBlockEnd: height(budget) }} />}
      </div>
      <figcaption class="stack">
        <span class="legend">
          {["kept", "resent", "untrimmed", "limit-key"].map((key) => (
            <span key={key}>
              <i class={key} />
              {t(`replay.key.${key}`)}
            </span>
          ))}
        </span>
        <span>{summary}</span>
      </figcaption>
    </figure>
  );
}
