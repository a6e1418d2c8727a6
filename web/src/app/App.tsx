import { Playground } from "../playground/Playground";
import { useCurrentLink } from "../sharing/current";
import { writeLink } from "../state/links/fragment";
import { linkProblem } from "../state/links/open";
import { goTo, place, themeOptions } from "../state/place";
import { Select } from "../ui/choices";
import { t } from "../ui/i18n";
import { lazy } from "../ui/lazy";
import { Header } from "./Header";

const Exercises = lazy(async () => (await import("../exercises/Exercises")).Exercises);

export function App() {
  const { exercise, embed: compact = false, edit = false } = place.value;
  return (
    <div class={compact ? "page compact" : "page"}>
      {!compact && <Header />}
      <main class="stack">
        {compact && <h1 class="unseen">{t("page.title")}</h1>}
        {linkProblem.value && (
          <p class="notice error" role="alert">
            {t(`link.${linkProblem.value}`)}
          </p>
        )}
        {exercise ? (
          <Exercises id={exercise} compact={compact} onChoose={(exercise) => goTo({ exercise })} />
        ) : (
          <Playground compact={compact} editable={!compact || edit} />
        )}
      </main>
      <footer class="line hint">{compact ? <FullPageLink /> : <Colophon />}</footer>
    </div>
  );
}

function Colophon() {
  return (
    <>
      <Select
        label={t("page.theme")}
        value={place.value.theme ?? ""}
        options={themeOptions()}
        onChange={(name) => goTo({ theme: name || undefined })}
      />
      <a href="licenses.txt">{t("page.licences")}</a>
    </>
  );
}

function FullPageLink() {
  const current = useCurrentLink(true);
  const { exercise, lang, theme } = place.value;
  const href =
    exercise || typeof current === "string"
      ? location.href.replace(/([#&;])embed=[^&]*/, "$1embed=0")
      : writeLink({ ...current, lang, theme });
  return (
    <a href={href} target="_blank" rel="noopener">
      {t("page.full")}
    </a>
  );
}
