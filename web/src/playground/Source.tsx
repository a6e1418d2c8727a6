import "virtual:words/folds";
import source from "virtual:source";
import { t } from "../ui/i18n";
import { Prose } from "../ui/Prose";

export function Source() {
  return (
    <>
      <p class="hint">
        <Prose text={t("source.about")} />
      </p>
      <pre class="wrap">{source}</pre>
    </>
  );
}
