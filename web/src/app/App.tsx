import { Playground } from "../playground/Playground";
import { useCurrentLink } from "../sharing/current";
import { writeLink } from "../state/links/fragment";
import { linkProblem } from "../state/links/open";
import {
  chosenLanguage,
  editable,
  embedded,
  exercise,
  remember,
  showExercise,
  theme,
  themeOptions,
} from "../state/place";
import { Select } from "../ui/choices";
import { t } from "../ui/i18n";
import { lazy } from "../ui/lazy";
import { Header } from "./Header";

const Exercises = lazy(async () => (await import("../exercises/Exercises")).Exercises);

export function App() {
  const compact = embedded.value;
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
        {exercise.value ? (
          <Exercises id={exercise.value} compact={compact} onChoose={showExercise} />
        ) : (
          <Playground compact={compact} editable={editable.value} />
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
        value={theme.value ?? ""}
        options={themeOptions()}
        onChange={(name) => {
          theme.value = name || undefined;
          remember({});
        }}
      />
      <a href="licenses.txt">{t("page.licences")}</a>
    </>
  );
}

function FullPageLink() {
  const current = useCurrentLink(true);
  const href =
    exercise.value || typeof current === "string"
      ? location.href.replace(/([#&;])embed=[^&]*/, "$1embed=0")
      : writeLink({ ...current, lang: chosenLanguage.value, theme: theme.value });
  return (
    <a href={href} target="_blank" rel="noopener">
      {t("page.full")}
    </a>
  );
}
