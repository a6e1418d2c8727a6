/** The history's problems in one place, with Repair and its Undo. */

import type { Answer } from "../../state/answer";
import { ask } from "../../state/ask";
import { type Doc, withRepair } from "../../state/document";
import { change, doc, undo, work } from "../../state/store";
import { say, t } from "../../ui/i18n";
import { Prose } from "../../ui/Prose";
import { FindingText } from "../FindingText";
import { showRow } from "../spotlight";

async function repair(asked: Doc): Promise<void> {
  const reply = await ask(asked, "repair", {});
  if (!reply.problem && doc.peek() === asked) change((doc) => withRepair(doc, reply));
}

export function Findings({ sheet }: Answer) {
  const done = doc.value.repair;
  const [before] = work.value.past;
  const isLastStep = before && before.text !== doc.value.text; // Any later change of the text ends `done`.
  const problems = sheet.errors + sheet.warnings;
  // Findings stand on their rows. Only those that are hard to find there are listed here too.
  const listed = sheet.findings.filter(({ index }) => index === null);
  const places = [...new Set(sheet.findings.flatMap(({ index }) => (index === null ? [] : [index])))];

  return (
    <div class={`findings stack ${sheet.errors ? "notice error" : problems || done ? "notice" : "hint"}`}>
      {done && <Edits {...done} />}
      <div class="line">
        <span>
          {sheet.errors > 0 && `${t("findings.errors", { count: sheet.errors })} `}
          {sheet.warnings > 0 && t("findings.warnings", { count: sheet.warnings })}
          {problems === 0 && t(sheet.checked ? "findings.none" : "verdict.stage.checking")}
        </span>
        {places.slice(0, 6).map((index) => (
          <button key={index} type="button" class="quiet" onClick={() => showRow(index)}>
            {t("findings.place", { index })}
          </button>
        ))}
        {sheet.repairable && (
          <button type="button" class="primary" onClick={() => repair(doc.peek())}>
            {t("repair.do")}
          </button>
        )}
        {done && isLastStep && (
          <button type="button" onClick={undo}>
            {t("repair.undo")}
          </button>
        )}
      </div>
      {sheet.hasText && !sheet.model && <p class="hint">{t("findings.no-model")}</p>}
      {listed.map((finding, position) => (
        <FindingText key={position} {...finding} />
      ))}
    </div>
  );
}

function Edits({ edits, count, unmended }: NonNullable<Doc["repair"]>) {
  return (
    <div role="status">
      <b>{t("repair.done", { count })}</b> {unmended > 0 && t("repair.unfixed", { count: unmended })}
      <ul>
        {edits.map(({ action, place, causes }, position) => (
          <li key={position}>
            {typeof place === "number"
              ? t(`repair.edit.${action}`, { index: place })
              : t("repair.body", { place })}{" "}
            <Prose text={causes.map(say).join(" ") || t("repair.thinking")} />
          </li>
        ))}
      </ul>
      {edits.some(({ action }) => action !== "replace") && <p class="hint">{t("repair.numbers")}</p>}
    </div>
  );
}
