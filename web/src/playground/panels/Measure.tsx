import { signal, useSignal } from "@preact/signals";
import { type Answer, refresh } from "../../state/answer";
import { doc, setSettings, settings } from "../../state/store";
import { TextField } from "../../ui/choices";
import { number, t } from "../../ui/i18n";
import { type Measurement, measure } from "./measuring";

/** Held here alone: no link, storage or snippet is made from this module. */
const key = signal("");
const last = signal<{ inputs: unknown[]; outcome: Measurement | Error } | null>(null);

const inputs = () => [doc.value.text, doc.value.settings, doc.value.budget];
const isCurrent = (earlier: unknown[]) => inputs().every((value, position) => value === earlier[position]);

export function Measure({ sheet }: Answer) {
  const busy = useSignal(false);
  const outcome = last.value && isCurrent(last.value.inputs) ? last.value.outcome : null;

  async function run() {
    const asked = inputs();
    busy.value = true;
    last.value = null;
    const found = await measure(doc.value, key.value.trim(), () => isCurrent(asked)).catch(
      (error: Error) => error,
    );
    last.value = found && { inputs: asked, outcome: found };
    busy.value = false;
    refresh();
  }

  return (
    <div class="stack measure">
      <p class="hint">{t("measure.about", { host: new URL(CLAUDE_ORIGIN).host })}</p>
      {(!sheet.model || settings.value.model) && (
        <TextField
          label={t("option.model")}
          value={settings.value.model ?? ""}
          placeholder="claude-sonnet-4-6"
          onChange={(model) => setSettings({ model: model.trim() })}
        />
      )}
      <div class="line">
        <input
          type="password"
          dir="ltr"
          autocomplete="off"
          aria-label={t("measure.key")}
          placeholder={t("measure.key")}
          value={key.value}
          onInput={(event) => {
            key.value = event.currentTarget.value;
          }}
        />
        <button
          type="button"
          class="primary"
          disabled={busy.value || !key.value || !sheet.model}
          onClick={run}
        >
          {t(busy.value ? "measure.busy" : "measure.do")}
        </button>
      </div>
      <div role="status">
        {outcome instanceof Error ? (
          <p class="notice error">{outcome.message}</p>
        ) : (
          outcome && <Found {...outcome} />
        )}
      </div>
    </div>
  );
}

function Found(found: Measurement) {
  if ("needed" in found) return <p class="notice error">{t("measure.cannot", { needed: found.needed })}</p>;
  return (
    <>
      <b>{number(found.measured)}</b>
      <p class="hint">{t("measure.found", { estimated: found.estimated, count: found.calls })}</p>
    </>
  );
}
