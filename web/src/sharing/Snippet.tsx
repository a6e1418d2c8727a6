import { signal } from "@preact/signals";
import { CopyButton } from "../ui/CopyButton";
import { t } from "../ui/i18n";
import { Tabs } from "../ui/Tabs";
import { type Embed, SNIPPETS } from "./snippets";

type Syntax = keyof typeof SNIPPETS;

/** It outlasts the dialog, since an author's next embed goes into the same course. */
const syntax = signal<Syntax>("HTML");

/** The code to paste. Without `embed` there is none yet, and nothing can be copied. */
export function Snippet({ embed }: { embed: Embed | undefined }) {
  const code = embed ? SNIPPETS[syntax.value](embed) : "";
  const script = `<script src="${new URL("embed.js", location.href)}"></script>`;
  return (
    <>
      <Tabs
        value={syntax.value}
        options={(Object.keys(SNIPPETS) as Syntax[]).map((name) => [name, name])}
        onChange={(name) => {
          syntax.value = name;
        }}
      />
      {code ? (
        <textarea class="code" dir="ltr" readOnly rows={7} aria-label={t("embed.snippet")} value={code} />
      ) : (
        <p class="hint measuring">{t("embed.measuring")}</p>
      )}
      <div class="line">
        <CopyButton text={code} />
      </div>
      <p class="hint">{t("embed.resize")}</p>
      <pre class="wrap">{script}</pre>
    </>
  );
}
