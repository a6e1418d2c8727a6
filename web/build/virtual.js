/** The modules that the build makes from data. Their types are in src/virtual.d.ts. */
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { text, web } from "./files.js";

const json = JSON.stringify;
const data = (value) => `export default ${json(value)}`;
const lazy = (name) => `() => import(${json(`virtual:${name}`)})`;

export function catalogues() {
  const files = readdirSync(web("content/locales")).sort();
  const { en, ...others } = Object.fromEntries(
    files.map((file) => [file.replace(".json", ""), JSON.parse(text("content/locales", file))]),
  );
  const translations = Object.entries(others).map(
    ([code, words]) =>
      `${json(code)}: { name: ${json(words["language.name"])}, load: ${lazy(`locale-${code}`)} }`,
  );
  return {
    catalogues: `export const english = ${json(en)}; export const translations = { ${translations} };`,
    ...Object.fromEntries(Object.entries(others).map(([code, words]) => [`locale-${code}`, data(words)])),
  };
}

/** The examples with their answers, computed by the same package that the page will run. */
export function examples(python) {
  const command = ["-X", "utf8", "-m", "wholeturn._page.precompute", web("content/examples")];
  const { examples, source } = JSON.parse(execFileSync(python, command, { maxBuffer: 2 ** 28 }));
  const loaders = Object.keys(examples).map(
    (name) =>
      `${json(name)}: ${name === "lesson" ? "async () => ({ default: opening })" : lazy(`example-${name}`)}`,
  );
  return {
    examples: `export const opening = ${json(examples.lesson)};
      export const examples = { ${loaders} };
      export const loadSource = ${lazy("source")};`,
    source: data(source),
    ...Object.fromEntries(Object.entries(examples).map(([name, value]) => [`example-${name}`, data(value)])),
  };
}
