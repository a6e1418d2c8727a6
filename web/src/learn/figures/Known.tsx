import { t } from "../../ui/i18n";
import type { Knowledge } from "../story";

/** Which of the story's facts the model can still read, in one column or in several to compare. */
export function Known({ columns, chosen }: { columns: [name: string, Knowledge][]; chosen?: number }) {
  const facts = Object.keys(columns[0]?.[1] ?? {}) as (keyof Knowledge)[];
  const marked = (position: number) => (position === chosen ? "chosen" : "");
  return (
    <table class="known">
      <thead>
        <tr>
          <th scope="col">{t("learn.fact.list")}</th>
          {columns.map(([name], position) => (
            <th key={name} scope="col" class={marked(position)}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {facts.map((fact) => (
          <tr key={fact}>
            <th scope="row">{t(`learn.fact.${fact}`)}</th>
            {columns.map(([name, knows], position) => (
              <td key={name} class={`${knows[fact] ? "yes" : "no"} ${marked(position)}`}>
                {t(knows[fact] ? "learn.fact.known" : "learn.fact.lost")}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
