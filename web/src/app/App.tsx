import { isStored } from "../host/offline";
import { Playground } from "../playground/Playground";
import { PythonStatus } from "../playground/PythonStatus";
import { linkProblem } from "../state/links/open";
import { goTo, lessonLink, place, themeOptions } from "../state/place";
import { Select } from "../ui/choices";
import { t } from "../ui/i18n";
import { lazy } from "../ui/lazy";
import { WithTerms } from "../ui/Term";
import { Header, QuestionHeader } from "./Header";

const FullPageLink = lazy(async () => (await import("../sharing/FullPageLink")).FullPageLink);
const Exercises = lazy(async () => (await import("../exercises/Exercises")).Exercises);
const PredictScreen = lazy(async () => (await import("../sharing/predict/PredictScreen")).PredictScreen);
const Instructor = lazy(async () => (await import("../teach/Instructor")).Instructor);
const Solving = lazy(async () => (await import("../teach/solve/Solving")).Solving);

export function App() {
  const { exercise, embed: compact = false, edit = false, predict, teach, assignment } = place.value;
  const isQuestion = Boolean(predict && !exercise);
  const isAlone = Boolean(isQuestion || teach || assignment); // Without the playground's menus.
  return (
    <div class={compact ? "page compact" : "page"}>
      {!compact && (isAlone ? <QuestionHeader /> : <Header />)}
      <main class="stack">
        {compact && <h1 class="unseen">{t("page.title")}</h1>}
        {!compact && !exercise && !isAlone && <Invitation />}
        {linkProblem.value && (
          <p class="notice error" role="alert">
            {t(`link.${linkProblem.value}`)}
          </p>
        )}
        {assignment ? (
          <Solving packed={assignment} />
        ) : teach ? (
          <Instructor page={teach} />
        ) : exercise ? (
          <Exercises id={exercise} compact={compact} onChoose={(exercise) => goTo({ exercise })} />
        ) : isQuestion ? (
          <>
            <PredictScreen />
            <PythonStatus />
          </>
        ) : (
          <Playground compact={compact} editable={!compact || edit} />
        )}
      </main>
      {/* A framed assignment leads to no full page, where its work and its LMS would be out of reach. */}
      <footer class="line hint">{compact ? !assignment && <FullPageLink /> : <Colophon />}</footer>
    </div>
  );
}

function Invitation() {
  return (
    <p class="hint invitation">
      <WithTerms text={t("page.invitation")} /> <a href={lessonLink()}>{t("page.invitation-link")}</a>
    </p>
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
      <span role="status">{isStored.value && t("page.stored")}</span>
      <a class="glossary-link" href={lessonLink("glossary")}>
        {t("page.glossary")}
      </a>
      {!place.value.assignment && <a href="#teach=set">{t("page.teach")}</a>}
      <a href="manual/index.html" hreflang="en" target="_blank" rel="noopener">
        {t("page.manual")}
      </a>
      <a href="licenses.txt" target="_blank" rel="noopener">
        {t("page.licences")}
      </a>
      <code>{RELEASE}</code>
    </>
  );
}
