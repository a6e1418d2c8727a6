/** What the model has to go on, as the budget falls. */
import { Check } from "../../ui/fields";
import { t } from "../../ui/i18n";
import { type Group, keeping } from "../../ui/picture/groups";
import { Picture } from "../../ui/picture/Picture";
import { Live, Slider, Status, useSetting } from "../controls";
import { type Knowledge, type Level, levelAt } from "../story";
import { Known } from "./Known";

type Scene = Level & { knows: Knowledge; order: "safe" | "unsafe" | "aimless" };

interface Props {
  groups: Group[];
  withTask: Scene[];
  withoutTask: Scene[];
  scale: number;
  ours: number;
}

export function Lost({ groups, withTask, withoutTask, scale, ours }: Props) {
  const [budget, setBudget] = useSetting(scale, ours);
  const [dropsTask, setDropsTask] = useSetting(false, false);
  const { kept, knows, order } = levelAt(dropsTask ? withoutTask : withTask, budget);
  const least = withTask[0]?.from ?? 0;
  return (
    <>
      <Picture groups={keeping(groups, kept)} budget={budget} scale={scale} />
      <Slider
        label={t("learn.budget")}
        value={budget}
        min={least}
        max={scale}
        stride={10}
        onChange={setBudget}
      />
      <Live>
        <Check label={t("learn.lost.drop-task")} checked={dropsTask} onChange={setDropsTask} />
      </Live>
      <Status text={t(`learn.lost.${order}`)} tone={order === "safe" ? "good" : "bad"} />
      <Known columns={[[t("learn.fact.model"), knows]]} />
    </>
  );
}
