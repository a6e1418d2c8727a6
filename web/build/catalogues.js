/** The page's sentences, as virtual modules. */
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { readFolder, text, web } from "./files.js";
import { data, json, lazy } from "./virtual.js";

export const LANGUAGES = ["en", "fa"];

/** The sentences of one language, by the name of their file. The exercises' own join those of their screen. */
function catalogueParts(code, exercises) {
  // The lesson's pages carry their own words.
  const files = readdirSync(web("content", code)).filter(
    (file) => file.endsWith(".json") && file !== "learn.json",
  );
  const parts = Object.fromEntries(
    files.sort().map((file) => [basename(file, ".json"), JSON.parse(text("content", code, file))]),
  );
  Object.assign(parts.exercises, exercises.words(code));
  return Object.entries(parts);
}

const merged = (parts) => Object.assign({}, ...parts.map(([, words]) => words));

/**
 * A translation is one module, fetched when it is chosen. English comes with the page, except for each
 * file that a screen imports as "virtual:words/NAME", which then comes with that screen.
 */
export function catalogues(exercises) {
  const source = [...readFolder(web("src")).values()].join();
  const isImported = ([name]) => source.includes(`import "virtual:words/${name}"`);
  const english = catalogueParts("en", exercises);
  const others = LANGUAGES.slice(1).map((code) => [code, merged(catalogueParts(code, exercises))]);
  const translations = others.map(
    ([code, words]) =>
      `${json(code)}: { name: ${json(words["language.name"])}, load: ${lazy(`locale-${code}`)} }`,
  );
  const adding = (words) =>
    `import { english } from "virtual:catalogues"; Object.assign(english, ${json(words)});`;
  return {
    catalogues: `export const english = ${json(merged(english.filter((part) => !isImported(part))))};
      export const translations = { ${translations} };`,
    ...Object.fromEntries(english.map(([name, words]) => [`words/${name}`, adding(words)])),
    ...Object.fromEntries(others.map(([code, words]) => [`locale-${code}`, data(words)])),
  };
}
