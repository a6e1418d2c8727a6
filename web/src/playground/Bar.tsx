import type { Segment } from "../engine/protocol";
import type { Answer } from "../state/answer";
import { number, t } from "../ui/i18n";
import { scaleFor } from "./Budget";

const percent = (part: number, whole: number) => `${Math.min(100, (100 * part) / whole)}%`;

/** Turns in proportion to their tokens: as they were, or as they are sent. */
export function Strip({ bar, scale, sent }: { bar: Segment[]; scale: number; sent?: boolean }) {
  return (
    <div class="strip">
      {bar.map(([fate, before, after], position) => {
        const tokens = sent ? after : before;
        return tokens > 0 && <i key={position} class={fate} style={{ inlineSize: percent(tokens, scale) }} />;
      })}
    </div>
  );
}

export function Bar({ bar, sheet, verdict, doc: { budget } }: Answer) {
  const scale = scaleFor(sheet.total + verdict.reserve);
  const room = Math.max(0, budget - verdict.reserve);
  const sentName = t(verdict.fits ? "bar.sent" : "bar.must-stay");
  const fates = new Set(bar.map(([fate]) => fate));
  return (
    <figure class="bar" aria-label={t("bar.name")}>
      <div class="bar-names">
        <span>{t("bar.before")}</span>
        <span>{sentName}</span>
      </div>
      <div class="bar-strips">
        <Strip bar={bar} scale={scale} />
        <Strip bar={bar} scale={scale} sent />
        {room <= scale && <span class="budget-line" style={{ insetInlineStart: percent(room, scale) }} />}
      </div>
      <div class="bar-names totals">
        <span>{number(sheet.total)}</span>
        <span>{number(verdict.tokens)}</span>
      </div>
      <figcaption class="legend">
        {(["held", "kept", "dropped", "recalled", "note"] as const).map(
          (fate, position) =>
            (position < 3 || fates.has(fate)) && (
              <span key={fate}>
                <i class={fate} />
                {t(`bar.fate.${fate}`)}
              </span>
            ),
        )}
        {room <= scale && (
          <span>
            <i class="line-key" />
            {t(verdict.reserve ? "bar.room" : "bar.budget")}
          </span>
        )}
      </figcaption>
    </figure>
  );
}
