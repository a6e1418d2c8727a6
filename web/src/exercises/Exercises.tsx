import { t } from "../i18n";

export function Exercises({ id }: { id: string; compact: boolean; onChoose(id: string): void }) {
  return <h2>{t(`exercise.${id}.title`)}</h2>;
}
