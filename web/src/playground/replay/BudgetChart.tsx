/** The chosen policy's cost at other budgets. Each column is a button that sets its budget. */
import { setBudget } from "../../state/store";
import { t } from "../../ui/i18n";
import { percent, short } from "./figures";
import type { Replayed } from "./useReplay";

export function BudgetChart({ run, curve, budget }: Replayed & { budget: number }) {
  if (run.budgets.length < 2) return null;
  const bills = run.budgets.map((each) => curve[each]);
  const dearest = Math.max(1, ...bills.map((bill) => bill?.cost ?? 0));
  const harms = bills.map((bill) => Boolean(bill?.could_not_fit || bill?.lost_current_request));
  return (
    <figure>
      <figcaption>{t("replay.budgets")}</figcaption>
      <div class="budgets">
        {run.budgets.map((each, column) => {
          const bill = bills[column];
          const said = bill
            ? t("replay.budgets.column", { budget: each, cost: percent(bill.cost), mean: bill.mean_tokens })
            : t("replay.budget", { budget: each });
          const label = harms[column] ? `${said} ${t("replay.budgets.harm")}` : said;
          return (
            <button
              key={each}
              type="button"
              title={label}
              aria-label={label}
              aria-pressed={each === budget}
              onClick={() => setBudget(each)}
            >
              <span>{bill && percent(bill.cost)}</span>
              <i class={harms[column] ? "harmful" : ""} style={{ "--share": (bill?.cost ?? 0) / dearest }} />
              <span>{short(each)}</span>
            </button>
          );
        })}
      </div>
      <p class="hint">
        {t("replay.budgets.about")} {harms.includes(true) && t("replay.budgets.striped")}
      </p>
    </figure>
  );
}
