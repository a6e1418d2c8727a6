import { say, t } from "../i18n";
import { Prose } from "../i18n/Prose";
import type { Finding } from "./protocol";

export function FindingText({ severity, sentence, detail }: Finding) {
  return (
    <span class={`finding ${severity}`}>
      <b>{t(`finding.${severity}`)}</b> <Prose text={say(sentence)} /> {detail && <code>{detail}</code>}
    </span>
  );
}
