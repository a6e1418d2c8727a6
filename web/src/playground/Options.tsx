/** The options of `fit`. Each field is one of its arguments. */
import { useSignal } from "@preact/signals";
import { FORMATS, type Settings } from "../engine/protocol";
import { answer } from "../state/answer";
import { setSettings, settings } from "../state/store";
import { Check, Select, TextField } from "../ui/choices";
import { t } from "../ui/i18n";
import { NumberField } from "./NumberField";

type Count = {
  [Name in keyof Settings]-?: Settings[Name] extends number | undefined ? Name : never;
}[keyof Settings];

function CountOption({ name }: { name: Count }) {
  const label = t(`option.${name}`);
  return (
    <div class="field">
      <span>{label}</span>
      <NumberField
        label={label}
        value={settings.value[name]}
        placeholder={t("options.off")}
        onChange={(value) => setSettings({ [name]: value })}
        onClear={() => setSettings({ [name]: undefined })}
      />
    </div>
  );
}

function FlagOption({ name }: { name: "pin_latest_user" | "note" }) {
  return (
    <Check
      label={t(`option.${name}`)}
      checked={Boolean(settings.value[name])}
      onChange={(on) => setSettings({ [name]: on || undefined })}
    />
  );
}

function ExemptTools() {
  const typed = useSignal("");
  const names = (list: string) => list.split(/[\s,،]+/).filter(Boolean);
  const current = settings.value.clear_exempt?.join(", ") ?? "";
  return (
    <TextField
      label={t("option.clear_exempt")}
      value={names(typed.value).join(", ") === current ? typed.value : current}
      onChange={(list) => {
        typed.value = list;
        setSettings({ clear_exempt: names(list) });
      }}
    />
  );
}

export function Options() {
  const sheet = answer.value?.sheet;
  const { format = "", model = "", thinking = "", clear_results } = settings.value;
  return (
    <div class="options stack">
      <fieldset>
        <legend>{t("options.reading")}</legend>
        <Select
          label={t("option.format")}
          value={format}
          options={[
            ["", t("options.recognise")],
            ...FORMATS.map((name): [string, string] => [name, t(`format.${name}`)]),
          ]}
          onChange={(value) => setSettings({ format: value })}
        />
        {sheet?.hasText && (
          <>
            <TextField
              label={t("option.model")}
              value={model}
              placeholder={sheet.model}
              onChange={(value) => setSettings({ model: value.trim() })}
            />
            <CountOption name="known_tokens" />
          </>
        )}
      </fieldset>
      <fieldset>
        <legend>{t("options.keeping")}</legend>
        <CountOption name="reserve" />
        <CountOption name="keep_turns" />
        <CountOption name="target" />
        <FlagOption name="pin_latest_user" />
        {sheet?.format !== "lesson" && (
          <Select
            label={t("option.thinking")}
            value={thinking}
            options={["", "keep", "strip"].map((mode) => [mode, t(`options.thinking.${mode || "auto"}`)])}
            onChange={(value) => setSettings({ thinking: value })}
          />
        )}
      </fieldset>
      <fieldset disabled={!sheet?.hasText}>
        <legend>{t(sheet?.hasText ? "options.gentler" : "options.need-text")}</legend>
        <CountOption name="clip_results" />
        <CountOption name="clear_results" />
        {clear_results !== undefined && <ExemptTools />}
        <CountOption name="summary_tokens" />
        <CountOption name="retrieve" />
        <FlagOption name="note" />
      </fieldset>
    </div>
  );
}
