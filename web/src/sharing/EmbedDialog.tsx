import "virtual:words/exercises";
import "virtual:words/sharing";
import { examples } from "virtual:examples";
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { useDerived } from "../state/derived";
import { exerciseIds } from "../state/exerciseIds";
import { type Link, writeLink } from "../state/links/fragment";
import { place, themeOptions } from "../state/place";
import { example } from "../state/store";
import { Check, Select } from "../ui/choices";
import { catalogueOf, language, languages, t } from "../ui/i18n";
import { useConsent } from "./consent";
import { holdsOwnText, useCurrentLink } from "./current";
import { useHeight } from "./height";
import { NoLink } from "./NoLink";
import { Preview } from "./Preview";
import { Privacy } from "./Privacy";
import { useQuestion } from "./question";
import { Snippet } from "./Snippet";
import "./sharing.css";

interface Choices {
  /** "current", or a kind and a name, such as "exercise:trim". */
  what: string;
  /** Empty where the reader's own settings decide. */
  lang: string;
  theme: string;
  edit: boolean;
  predict: boolean;
}

export function EmbedDialog({ onClose }: { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const choices = useSignal<Choices>({
    what: place.value.exercise ? `exercise:${place.value.exercise}` : "current",
    lang: language.value,
    theme: place.value.theme ?? "",
    edit: false,
    predict: false,
  });
  const choose = (changes: Partial<Choices>) => {
    choices.value = { ...choices.value, ...changes };
  };
  const [withText, setWithText] = useConsent();
  const { what, lang, theme, predict } = choices.value;
  const isHistory = /^(current|example)/.test(what);
  // A link without the text holds only sizes, in a form that nobody is meant to edit.
  const lacksText = what === "current" && holdsOwnText() && !withText;
  const canEdit = isHistory && !predict && !lacksText;
  const edit = canEdit && choices.value.edit;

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
          options={contents()}
          onChange={(what) => choose({ what })}
        />
        <Select
          label={t("embed.language")}
          value={lang}
          options={[
            ...Object.entries(languages).map(([code, entry]): [string, string] => [code, entry.name]),
            ["", t("theme.auto")],
          ]}
          onChange={(lang) => choose({ lang })}
        />
        <Select
          label={t("page.theme")}
          value={theme}
          options={themeOptions()}
          onChange={(theme) => choose({ theme })}
        />
        {what === "current" && <Privacy withText={withText} onChange={setWithText} />}
        {isHistory && (
          <>
            <Check label={t("share.predict")} checked={predict} onChange={(predict) => choose({ predict })} />
            <fieldset disabled={!canEdit}>
              <Check label={t("embed.editable")} checked={edit} onChange={(edit) => choose({ edit })} />
            </fieldset>
            {lacksText && !predict && <p class="hint">{t("embed.edit-needs-text")}</p>}
          </>
        )}
      </div>
      <Result choices={{ ...choices.value, edit, predict: predict && isHistory }} withText={withText} />
    </dialog>
  );
}

function contents(): [string, string][] {
  return [
    ["current", t(example.value ? "embed.current-example" : "embed.current-own")],
    ...Object.keys(examples).map((id): [string, string] => [`example:${id}`, t(`example.${id}.name`)]),
    ...exerciseIds.map((id): [string, string] => [
      `exercise:${id}`,
      t("embed.exercise", { title: t(`exercise.${id}.title`) }),
    ]),
  ];
}

function Result({ choices, withText }: { choices: Choices; withText: boolean }) {
  const { what, lang, theme, edit, predict } = choices;
  const [kind = "", name] = what.split(":");
  const current = useCurrentLink(withText);
  const chosen = name ? { [kind]: name, settings: {}, panel: {} } : current;

  // Changes in the preview hold until something else is chosen, so leaving the text out always leaves it out.
  const subject = `${what} ${withText}`;
  const adjusted = useSignal<{ subject: string; link: Link } | null>(null);
  const content = useQuestion(adjusted.value?.subject === subject ? adjusted.value.link : chosen, predict);
  const link =
    typeof content === "string"
      ? undefined
      : { ...content, lang: lang || undefined, theme: theme || undefined };
  const src = link && writeLink({ ...link, embed: true, edit: edit || undefined });
  const height = useHeight(src);

  // The frame's title and the link are read by the course's readers, so they are in the embed's language.
  const { value: words, isCurrent } = useDerived([lang], () => catalogueOf(lang || language.value));
  const say = (key: string) => words?.[key] ?? t(key);
  const titleKey = predict ? "embed.question" : kind === "exercise" && `exercise.${name}.title`;
  const title = titleKey ? `wholeturn: ${say(titleKey)}` : say("page.title");
  return (
    <>
      <div class="stack snippet">
        {typeof content === "string" && content !== "waiting" ? (
          <NoLink reason={content} />
        ) : (
          <Snippet
            embed={
              link && src && height && isCurrent
                ? { src, fallback: writeLink(link), title, linkText: say("page.full"), height }
                : undefined
            }
          />
        )}
        <Packages />
      </div>
      {src && (
        <div class="stack previewed">
          <p class="hint">{t(kind === "exercise" || predict ? "embed.preview" : "embed.adjustable")}</p>
          <Preview
            key={JSON.stringify([choices, withText])}
            src={src}
            onAdjusted={(link) => {
              adjusted.value = { subject, link };
            }}
          />
        </div>
      )}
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
