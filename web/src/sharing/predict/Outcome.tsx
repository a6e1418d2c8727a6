import { useEffect, useRef } from "preact/hooks";
import type { Judgement, View } from "../../engine/protocol";
import type { Prediction } from "../../state/document";
import { t } from "../../ui/i18n";
import { Picture } from "../../ui/picture/Picture";

export interface Checked {
  predicted: Prediction;
  judgement: Judgement;
  view: View;
  /** Whether the reader has just pressed Check, as opposed to coming back to an answer. */
  isFresh: boolean;
}

export function Outcome({ judgement, view, isFresh, budget }: Checked & { budget: number }) {
  const { mistake, passed, score } = judgement;
  const { fits, tokens, needed, reserve } = view.verdict;
  // The Check button has just gone, and the focus would go with it.
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isFresh) box.current?.focus();
  }, []);
  const right = fits ? "predict.right.fits" : "predict.right.cannot";
  return (
    <>
      <div
        ref={box}
        class={passed ? "notice" : "notice error"}
        tabIndex={-1}
        data-prediction={mistake?.name ?? "right"}
      >
        <h3>{mistake ? t(`predict.mistake.${mistake.name}`) : t("predict.right")}</h3>
        <p>
          {mistake ? t(`predict.why.${mistake.name}`, mistake.values) : t(right, { tokens, needed, budget })}
        </p>
        <p class="prediction-score">{t("predict.score", { percent: Math.round(score * 100) })}</p>
      </div>
      <Picture groups={view.groups} budget={budget} reserve={reserve} />
    </>
  );
}
