import { batch, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { ask } from "../state/bridge";
import { change, changePanel, setBudget } from "../state/inputs";
import { t } from "../ui/i18n";
import { showRow } from "./Row";
import { refusalIsNew, refusalText, setRefusal } from "./refusalState";

interface Named {
  index: number | null;
  tokens: number | null;
  maximum: number | null;
}

export function Refusal() {
  const named = useSignal<Named | null>(null);
  const text = refusalText.value;

  async function look() {
    const reply = text.trim() ? await ask<Named>("refusal", { text }) : null;
    if (text !== refusalText.peek()) return;
    named.value = reply?.problem ? null : reply;
    if (!named.value || !refusalIsNew.peek()) return;
    refusalIsNew.value = false;
    const { index, tokens, maximum } = named.value;
    batch(() => {
      if (maximum) setBudget(maximum);
      if (tokens) change({ known_tokens: tokens });
      if (index === null) return;
      changePanel({ tab: "turns" });
      showRow(index);
    });
  }
  useEffect(() => void look(), [text, refusalIsNew.value]);

  return (
    <>
      <textarea
        class="code"
        dir="ltr"
        rows={3}
        spellcheck={false}
        aria-label={t("refusal.name")}
        placeholder="messages.3: `tool_use` ids were found without…"
        value={text}
        onInput={(event) => setRefusal(event.currentTarget.value)}
      />
      <p class="hint" role="status">
        {named.value ? describe(named.value) : t("refusal.hint")}
      </p>
    </>
  );
}

function describe({ index, tokens, maximum }: Named): string {
  const said = [
    index === null ? "" : t("refusal.message", { index }),
    maximum ? t("refusal.budget", { maximum }) : "",
    tokens ? t("refusal.calibrated", { tokens }) : "",
  ];
  return said.filter(Boolean).join(" ") || t("refusal.nothing");
}
