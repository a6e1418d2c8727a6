import type { Answer } from "../state/answer";
import { t } from "../ui/i18n";
import { Picture } from "../ui/picture/Picture";
import { SaveButtons } from "../ui/picture/SaveButtons";
import { scaleFor } from "./Budget";

/** The picture of an answer, on the same scale as the slider. */
export function Drawing({ groups, sheet, verdict: { reserve }, doc: { budget } }: Answer) {
  const room = Math.max(0, budget - reserve);
  return (
    <figure class="drawing">
      <Picture
        groups={groups}
        budget={room}
        budgetName={reserve ? t("picture.room", { room }) : undefined}
        scale={scaleFor(sheet.total + reserve)}
      />
      <SaveButtons />
    </figure>
  );
}
