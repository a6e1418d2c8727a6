/** The table of policies. Choosing a row puts it in the charts. */
import type { Bill, LoggedBill } from "../../engine/protocol";
import { setPanel } from "../../state/store";
import { number, t } from "../../ui/i18n";
import { money, percent } from "./figures";
import type { Replayed } from "./useReplay";

const COUNTS = ["cache_breaks", "peak_tokens", "mean_tokens", "model_calls"] as const;
const HARMS = ["could_not_fit", "lost_current_request"] as const;

export function Bills({ run, rows, chosen, budget }: Replayed & { budget: number }) {
  const dearest = Math.max(1, run.logged?.cost ?? 0, ...Object.values(rows).map((row) => row.bill.cost));
  const cells = (bill: Partial<Bill> & (Bill | LoggedBill)) => (
    <>
      <td class="cost" style={{ "--share": bill.cost / dearest }}>
        <b>{percent(bill.cost)}</b> {run.price !== null && `(${money(bill.billed_tokens, run.price)})`}
      </td>
      {COUNTS.map((name) => (
        <td key={name} data-name={t(`replay.column.${name}`)}>
          {bill[name] === undefined ? "" : number(bill[name])}
        </td>
      ))}
    </>
  );
  return (
    <table class="bills">
      <thead>
        <tr>
          {["policy", "cost", ...COUNTS].map((name) => (
            <th key={name} scope="col">
              {t(`replay.column.${name}`)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {run.policies.map((name) => {
          const row = rows[name];
          return (
            <tr key={name} data-policy={name} class={row?.budget === budget ? "" : "outdated"}>
              <th scope="row">
                <label>
                  <input
                    type="radio"
                    name="policy"
                    checked={name === chosen}
                    disabled={name === "none"}
                    onChange={() => setPanel({ policy: name })}
                  />
                  {t(`replay.policy.${name}`)}
                </label>
                {HARMS.filter((harm) => row?.bill[harm]).map((harm) => (
                  <span key={harm} class="harm">
                    {t(`replay.harm.${harm}`, { count: row?.bill[harm] ?? 0 })}
                  </span>
                ))}
              </th>
              {row ? cells(row.bill) : <td colSpan={1 + COUNTS.length} />}
            </tr>
          );
        })}
        {run.logged && (
          <tr data-policy="logged">
            <th scope="row">{t("replay.logged.name")}</th>
            {cells(run.logged)}
          </tr>
        )}
      </tbody>
    </table>
  );
}
