import { t } from "../i18n";
import { type Answer, answer, failure, problem, refresh, stage, stale } from "./answer";
import { change, setBudget } from "./inputs";

/** Longer than this, a text takes Python long enough to be worth a word. */
const SLOW_CHARACTERS = 200_000;

export function Verdict({ length }: { length: number }) {
  const now = answer.value;
  const busy =
    stage.value && (length > SLOW_CHARACTERS || document.documentElement.dataset.python !== "ready");
  const settled = now && !problem.value && !failure.value && !(busy && stale.value) ? now : null;
  let sentence = t("verdict.waiting");
  if (failure.value) sentence = t("verdict.failed", { reason: failure.value });
  else if (settled) sentence = describe(settled);
  else if (stage.value && busy) sentence = t(`verdict.stage.${stage.value}`);
  else if (problem.value) sentence = t("verdict.unreadable");
  const bad = failure.value || problem.value || settled?.verdict.fits === false;

  return (
    <div class="verdict line">
      <p role="status" class={bad ? "bad" : ""}>
        {sentence}
      </p>
      {busy && stale.value && length > SLOW_CHARACTERS && <progress aria-label={sentence} />}
      {failure.value && (
        <button type="button" onClick={refresh}>
          {t("verdict.again")}
        </button>
      )}
      {settled && <Offer {...settled} />}
    </div>
  );
}

function Offer({ verdict: { fits, needed, losesTyped } }: Answer) {
  if (!fits) {
    return (
      <button type="button" onClick={() => setBudget(needed)}>
        {t("verdict.use-needed", { needed })}
      </button>
    );
  }
  if (losesTyped === null) return null;
  return (
    <span class="line hint">
      {t("verdict.loses-typed", { index: losesTyped })}
      <button type="button" onClick={() => change({ pin_latest_user: true })}>
        {t("verdict.pin-typed")}
      </button>
    </span>
  );
}

function describe({ sheet, verdict, budget }: Answer): string {
  const counted = verdict.measured ? "measured" : sheet.estimated ? "estimated" : "given";
  if (!verdict.fits) {
    return t(sheet.estimated ? "verdict.cannot-estimated" : "verdict.cannot", { needed: verdict.needed });
  }
  const counts = (["dropped", "recalled", "clipped", "cleared", "stripped"] as const)
    .filter((name) => verdict[name])
    .map((name) => t(`verdict.did.${name}`, { count: verdict[name] }));
  return [
    t(`verdict.fits.${counted}`, { tokens: verdict.tokens, budget }),
    verdict.reserve ? t("verdict.reserve", { reserve: verdict.reserve }) : "",
    ...(counts.length ? counts : [t("verdict.untouched")]),
    sheet.errors ? t("verdict.errors", { count: sheet.errors }) : t("verdict.pairs"),
  ]
    .filter(Boolean)
    .join(" ");
}
