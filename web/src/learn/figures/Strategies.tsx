/** One history and one budget, under truncation, a summary and retrieval. */
import { t } from "../../ui/i18n";
import type { Group } from "../../ui/picture/groups";
import { Picture } from "../../ui/picture/Picture";
import { Switch, useSetting } from "../controls";
import type { Knowledge } from "../story";
import { Known } from "./Known";

interface Strategy {
  name: "truncate" | "summarise" | "retrieve";
  groups: Group[];
  knows: Knowledge;
  /** The text that it saves from the old turns. */
  saved: string;
}

export function Strategies({ strategies, budget }: { strategies: Strategy[]; budget: number }) {
  const [chosen, choose] = useSetting(0, 1);
  const { name, groups } = strategies[chosen] as Strategy;
  const title = ({ name }: Strategy) => t(`learn.strategy.${name}`);
  return (
    <>
      <Switch
        label={t("learn.strategy")}
        value={chosen}
        options={strategies.map((strategy, position) => [position, title(strategy)])}
        onChange={choose}
      />
      <Picture groups={groups} budget={budget} />
      <div class="reading" aria-live="polite">
        {strategies.map((strategy) => (
          <div key={strategy.name} class={strategy.name === name ? "" : "prop"}>
            <b>{t(`learn.strategy.${strategy.name}.adds`)}</b>
            <p dir="auto">{strategy.saved || t("learn.strategy.nothing")}</p>
            <p class="hint">{t(`learn.strategy.${strategy.name}.cost`)}</p>
          </div>
        ))}
      </div>
      <Known columns={strategies.map((strategy) => [title(strategy), strategy.knows])} chosen={chosen} />
    </>
  );
}
