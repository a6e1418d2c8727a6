/** Which part of the site is shown, and how. */
import { effect, signal } from "@preact/signals";
import { languages, setLanguage, t } from "../ui/i18n";

export const exercise = signal<string | undefined>(undefined);
export const embedded = signal(false);
export const editable = signal(true);
/** Undefined where the reader's own settings decide. */
export const theme = signal<string | undefined>(undefined);
export const chosenLanguage = signal<string | undefined>(undefined);

effect(() => {
  const { dataset } = document.documentElement;
  if (theme.value) dataset.theme = theme.value;
  else delete dataset.theme;
});

export const themeOptions = (): [string, string][] =>
  ["", "light", "dark"].map((name) => [name, t(`theme.${name || "auto"}`)]);

function known(tag: string | undefined): string | undefined {
  const code = tag?.toLowerCase().split(/[-_]/)[0] ?? "";
  return Object.hasOwn(languages, code) ? code : undefined;
}

export async function chooseLanguage(tag: string | undefined): Promise<void> {
  chosenLanguage.value = known(tag);
  const code = chosenLanguage.value ?? navigator.languages.map(known).find(Boolean) ?? "en";
  await setLanguage(code).catch(() => setLanguage("en"));
}

/** Notes a choice in the address, so that it outlasts a reload. What the user typed is never put there. */
export function remember(choices: Record<string, string | undefined>, keepOthers = true): void {
  const given = new URLSearchParams(keepOthers ? location.hash.slice(1) : "");
  const place = { exercise: exercise.value, lang: chosenLanguage.value, theme: theme.value };
  for (const [name, value] of Object.entries({ ...choices, ...place })) {
    if (value === undefined) given.delete(name);
    else given.set(name, value);
  }
  history.replaceState(null, "", `${location.pathname}${location.search}${given.size ? `#${given}` : ""}`);
}

export function showExercise(id: string | undefined): void {
  exercise.value = id;
  remember({});
}
