import { useRef } from "preact/hooks";
import { originalOf, originals, translated } from "../state/examples";
import { openExample } from "../state/links/open";
import { example } from "../state/store";
import { language, t } from "../ui/i18n";
import { Prose } from "../ui/Prose";

export function ExamplesMenu() {
  const menu = useRef<HTMLUListElement>(null);

  function choose(name: string) {
    menu.current?.hidePopover();
    void openExample(translated(name, language.value));
  }

  return (
    <>
      <button type="button" class="opens-menu" popovertarget="examples">
        {t("header.examples")}
      </button>
      <ul ref={menu} id="examples" class="menu" popover="auto">
        {originals.map((name) => (
          <li key={name}>
            <button
              type="button"
              aria-current={originalOf(example.value?.name ?? "") === name}
              onClick={() => choose(name)}
            >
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
