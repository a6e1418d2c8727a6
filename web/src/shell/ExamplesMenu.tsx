import { examples } from "virtual:examples";
import { useRef } from "preact/hooks";
import { t } from "../i18n";
import { Prose } from "../i18n/Prose";
import { linkProblem } from "../links/open";
import { example, openExample } from "../playground/inputs";
import { exercise, remember } from "./place";

export function ExamplesMenu() {
  const menu = useRef<HTMLUListElement>(null);

  async function choose(name: string) {
    menu.current?.hidePopover();
    const data = await examples[name]?.().catch(() => undefined);
    linkProblem.value = data ? null : "unfetched";
    if (!data) return;
    openExample(name, data.default);
    exercise.value = undefined;
    remember({ example: name }, false);
  }

  return (
    <>
      <button type="button" class="opens-menu" popovertarget="examples">
        {t("header.examples")}
      </button>
      <ul ref={menu} id="examples" class="menu" popover="auto">
        {Object.keys(examples).map((name) => (
          <li key={name}>
            <button type="button" aria-current={example.value?.name === name} onClick={() => choose(name)}>
              <b>{t(`example.${name}.name`)}</b>
              <span class="hint">
                <Prose text={t(`example.${name}.notice`)} />
              </span>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
