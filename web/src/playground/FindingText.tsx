import type { Finding } from "../engine/protocol";
import { say, t } from "../ui/i18n";
import { Prose } from "../ui/Prose";

export function FindingText({ severity, sentence, detail }: Finding) {
  return (
    <span class={`finding ${severity}`}>
      <b>{t(`finding.${severity}`)}</b> <Prose text={say(sentence)} /> {detail && <code>{detail}</code>}
    </span>
  );
}
