import "virtual:words/exercises";
import "virtual:words/sharing";
import { examples } from "virtual:examples";
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { exerciseIds } from "../state/exerciseIds";
import { type Link, writeLink } from "../state/links/fragment";
import { place, themeOptions } from "../state/place";
import { example } from "../state/store";
import { CopyButton } from "../ui/CopyButton";
import { Check, Select } from "../ui/choices";
import { language, languages, t } from "../ui/i18n";
import { Prose } from "../ui/Prose";
import { useConsent } from "./consent";
import { useCurrentLink } from "./current";
import { Privacy } from "./Privacy";
import { type Embed, SNIPPETS } from "./snippets";
import "./sharing.css";

const USUAL_HEIGHT = 600;

export function EmbedDialog({ onClose }: { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const choices = useSignal({
    what: place.value.exercise ? `exercise:${place.value.exercise}` : "current",
    lang: language.value,
    theme: place.value.theme ?? "",
    edit: false,
  });
  const choose = (changes: Partial<typeof choices.value>) => {
    choices.value = { ...choices.value, ...changes };
  };
  const [withText, setWithText] = useConsent();
  const current = useCurrentLink(withText);

  const { what, lang, edit } = choices.value;
  const [kind = "", name] = what.split(":");
  const content = name ? { [kind]: name, settings: {}, panel: {} } : current;
  const look = { lang: lang || undefined, theme: choices.value.theme || undefined };
  const contents: [string, string][] = [
    ["current", t(example.value ? "embed.current-example" : "embed.current-own")],
    ...Object.keys(examples).map((id): [string, string] => [`example:${id}`, t(`example.${id}.name`)]),
    ...exerciseIds.map((id): [string, string] => [
      `exercise:${id}`,
      t("embed.exercise", { title: t(`exercise.${id}.title`) }),
    ]),
  ];

  return (
    <dialog ref={dialog} class="embed" aria-labelledby="embed-title" onClose={onClose}>
      <div class="line heading">
        <h2 id="embed-title">{t("embed.name")}</h2>
        <button type="button" class="quiet" onClick={() => dialog.current?.close()}>
          {t("page.close")}
        </button>
      </div>
      <div class="stack choices">
        <Select
          label={t("embed.what")}
          value={what}
          options={contents}
          onChange={(value) => choose({ what: value })}
        />
        <Select
          label={t("embed.language")}
          value={lang}
          options={[
            ...Object.entries(languages).map(([code, entry]): [string, string] => [code, entry.name]),
            ["", t("theme.auto")],
          ]}
          onChange={(value) => choose({ lang: value })}
        />
        <Select
          label={t("page.theme")}
          value={choices.value.theme}
          options={themeOptions()}
          onChange={(value) => choose({ theme: value })}
        />
        {kind !== "exercise" && (
          <Check label={t("embed.editable")} checked={edit} onChange={(on) => choose({ edit: on })} />
        )}
        {what === "current" && <Privacy current={current} withText={withText} onChange={setWithText} />}
      </div>
      {typeof content !== "string" && (
        <Result link={{ ...content, ...look }} edit={(edit && kind !== "exercise") || undefined} />
      )}
    </dialog>
  );
}

function Result({ link, edit }: { link: Link; edit: true | undefined }) {
  const frame = useRef<HTMLIFrameElement>(null);
  const height = useSignal(USUAL_HEIGHT);
  const syntax = useSignal<keyof typeof SNIPPETS>("HTML");
  // The snippet takes the preview's height, so that it fits even where no script resizes it.
  useEffect(() => {
    const listen = ({ source, data }: MessageEvent) => {
      if (source === frame.current?.contentWindow && data?.type === "height") height.value = data.height;
    };
    addEventListener("message", listen);
    return () => removeEventListener("message", listen);
  }, []);

  const embed: Embed = {
    src: writeLink({ ...link, embed: true, edit }),
    fallback: writeLink(link),
    title: link.exercise ? `wholeturn: ${t(`exercise.${link.exercise}.title`)}` : t("page.title"),
    linkText: t("page.full"),
    height: Math.ceil(height.value / 20 + 1) * 20,
  };
  const snippet = SNIPPETS[syntax.value](embed);
  return (
    <>
      <div class="stack snippet">
        <div class="tabs">
          {(Object.keys(SNIPPETS) as (keyof typeof SNIPPETS)[]).map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === syntax.value}
              onClick={() => {
                syntax.value = name;
              }}
            >
              {name}
            </button>
          ))}
        </div>
        <textarea class="code" dir="ltr" readOnly rows={7} aria-label={t("embed.snippet")} value={snippet} />
        <div class="line">
          <CopyButton text={snippet} />
        </div>
        <p class="hint">
          <Prose
            text={t("embed.resize", {
              script: `<script src="${new URL("embed.js", location.href)}"></script>`,
            })}
          />
        </p>
        <Packages />
      </div>
      <iframe key={embed.src} ref={frame} src={embed.src} title={t("embed.preview")} height={height.value} />
    </>
  );
}

/** A copy that was unpacked from one of the zips does not hold them, so they are offered only where they are. */
function Packages() {
  const here = useSignal(false);
  useEffect(() => {
    const found = ({ ok }: { ok: boolean }) => {
      here.value = ok;
    };
    fetch("wholeturn-site.zip", { method: "HEAD" }).then(found, () => found({ ok: false }));
  }, []);
  if (!here.value) return null;
  return (
    <p class="hint line">
      <a href="wholeturn-site.zip">{t("embed.zip")}</a>
      <a href="wholeturn-scorm.zip">{t("embed.scorm")}</a>
    </p>
  );
}
