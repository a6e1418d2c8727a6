/** The API's error: the place to paste it, and what the page took from it. */
import type { Answer } from "../engine/client";
import { ask } from "../state/ask";
import { useDerived } from "../state/derived";
import { doc } from "../state/store";
import { t } from "../ui/i18n";
import { setError } from "./pastedError";

export function Refusal() {
  const now = doc.value;
  const { value: named } = useDerived([now.error], async () =>
    now.error.trim() ? ask(now, "refusal", { text: now.error }) : undefined,
  );
  return (
    <>
      <textarea
        class="code"
        dir="ltr"
        rows={3}
        spellcheck={false}
        aria-label={t("refusal.name")}
        placeholder="messages.3: `tool_use` ids were found without…"
        value={now.error}
        onInput={(event) => setError(event.currentTarget.value)}
      />
      <p class="hint" role="status">
        {describe(named)}
      </p>
    </>
  );
}

function describe(named: Answer<"refusal"> | undefined): string {
  if (!named || named.problem) return t("refusal.hint");
  const { index, tokens, maximum } = named;
  const said = [
    index === null ? "" : t("refusal.message", { index }),
    maximum ? t("refusal.budget", { maximum }) : "",
    tokens ? t("refusal.calibrated", { tokens }) : "",
  ];
  return said.filter(Boolean).join(" ") || t("refusal.nothing");
}
