import "virtual:words/examples";
import { originalOf, originals, translated } from "../state/examples";
import { openExample } from "../state/links/open";
import { example } from "../state/store";
import { language, t } from "../ui/i18n";
import { Prose } from "../ui/Prose";
import "./examples.css";

export function ExampleList({ onChoice }: { onChoice(): void }) {
  function choose(name: string) {
    onChoice();
    void openExample(translated(name, language.value));
  }

  return (
    <ul>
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
  );
}
