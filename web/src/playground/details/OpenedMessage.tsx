/** A message in full, under its row, with the box that pins it. */
import { ask } from "../../state/ask";
import { useDerived } from "../../state/derived";
import { withPin } from "../../state/document";
import { change, doc, settings, text } from "../../state/store";
import { Check } from "../../ui/fields";
import { t } from "../../ui/i18n";

export function OpenedMessage({ index }: { index: number }) {
  const { value: reply } = useDerived([index, text.value], () => ask(doc.peek(), "message", { index }));
  const shown = reply?.problem ? undefined : reply;
  const isPinned = settings.value.pin?.includes(index) ?? false;
  const pin = (on: boolean) => change((doc) => withPin(doc, index, on));

  return (
    <div class="opened stack">
      <Check label={t("row.pin")} checked={isPinned} onChange={pin} />
      <pre class="wrap">{shown?.text ?? "…"}</pre>
      {Boolean(shown?.cut) && <p class="hint">{t("row.cut", { count: shown?.cut ?? 0 })}</p>}
    </div>
  );
}
