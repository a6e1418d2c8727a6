import { t } from "../ui/i18n";
import type { Current } from "./currentLink";

/** Why there is nothing to copy. */
export function NoLink({ reason }: { reason: Extract<Current, string> }) {
  return <p class={reason === "waiting" ? "hint" : "notice"}>{t(`share.${reason}`)}</p>;
}
