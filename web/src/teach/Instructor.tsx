/** The two pages for instructors. */
import "virtual:words/teach";
import { useEffect } from "preact/hooks";
import { python } from "../engine/client";
import { PythonStatus } from "../playground/PythonStatus";
import { goToScreen } from "../state/place";
import { t } from "../ui/i18n";
import { Marking } from "./mark/Marking";
import { Builder } from "./set/Builder";
import "./teach.css";

export function Instructor({ page }: { page: string }) {
  const current = page === "mark" ? "mark" : "set";
  useEffect(() => python.start(), []);
  return (
    <div class="teach stack">
      <nav class="tabs" aria-label={t("page.teach")}>
        {["set", "mark"].map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === current}
            onClick={() => goToScreen({ teach: name })}
          >
            {t(`teach.${name}.name`)}
          </button>
        ))}
        <div class="tabs">
          <a href="manual/teaching.html" hreflang="en" target="_blank" rel="noopener">
            {t("teach.guide")}
          </a>
          <a href="#example=lesson">{t("header.playground")}</a>
        </div>
      </nav>
      {current === "set" ? <Builder /> : <Marking />}
      <PythonStatus />
    </div>
  );
}
