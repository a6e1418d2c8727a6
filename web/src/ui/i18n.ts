/** Every sentence on the page comes through here, from the catalogue of the current language. */
import { english, translations } from "virtual:catalogues";
import { computed, signal } from "@preact/signals";

export type Values = Record<string, string | number>;
/** A sentence written by Python: its English text, and the key and values to translate it by. */
export type Sentence = [key: string, values: Values, english: string];

export const languages: Record<string, { name: string }> = {
  en: { name: english["language.name"] ?? "" },
  ...translations,
};
export const languageOptions = Object.entries(languages).map(([code, { name }]): [string, string] => [
  code,
  name,
]);

const localeFor = (code: string, catalogue: typeof english) => ({
  code,
  catalogue,
  digits: new Intl.NumberFormat(code),
  plurals: new Intl.PluralRules(code),
});
const locale = signal(localeFor("en", english));
export const language = computed(() => locale.value.code);
let wanted = "en";

export async function catalogueOf(code: string): Promise<typeof english> {
  return (await translations[code]?.load())?.default ?? english;
}

/** For a page that brings its own words. */
export function speak(code: string, catalogue: typeof english): void {
  locale.value = localeFor(code, catalogue);
}

export async function setLanguage(code: string): Promise<void> {
  wanted = code;
  const loaded = await catalogueOf(code);
  if (wanted !== code) return;
  speak(code, loaded);
  document.documentElement.lang = code;
  document.documentElement.dir = t("language.direction");
  document.title = t("page.title");
}

/** A number for prose, in the language's own digits. */
export function number(value: number): string {
  return locale.value.digits.format(value);
}

/** The sentence for `key`. Where it has a `count`, a variant such as `key#one` is preferred. */
export function t(key: string, values: Values = {}): string {
  const { catalogue, plurals } = locale.value;
  const form = typeof values.count === "number" ? plurals.select(values.count) : "";
  const template = catalogue[`${key}#${form}`] ?? catalogue[key] ?? key;
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = values[name] ?? "";
    if (typeof value === "number") return number(value);
    // Isolates keep an identifier in its own direction inside right-to-left prose.
    return catalogue["language.direction"] === "rtl" ? `\u2068${value}\u2069` : value;
  });
}

export function say([key, values, text]: Sentence): string {
  return key in locale.value.catalogue ? t(key, values) : text;
}
