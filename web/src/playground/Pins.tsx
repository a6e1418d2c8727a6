import { withPin } from "../state/document";
import { change, settings } from "../state/store";
import { t } from "../ui/i18n";

/** Every pin, so that one on a row that is out of sight can be found and removed. */
export function Pins() {
  const { pin } = settings.value;
  if (!pin) return null;
  return (
    <fieldset class="line pins" aria-labelledby="pins-name">
      <span id="pins-name">{t("pins.name")}</span>
      {pin.map((index) => (
        <button
          key={index}
          type="button"
          aria-label={t("pins.remove", { index })}
          title={t("pins.remove", { index })}
          onClick={() => change((doc) => withPin(doc, index, false))}
        >
          {t("findings.place", { index })} ×
        </button>
      ))}
    </fieldset>
  );
}
