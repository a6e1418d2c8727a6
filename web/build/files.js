/** Small things that every build step does with files. A set of files is a Map from path to content. */
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { zipSync } from "fflate";

export const web = (...parts) => join(fileURLToPath(new URL("..", import.meta.url)), ...parts);
export const text = (...parts) => readFileSync(web(...parts), "utf8");

export function digest(...contents) {
  const hash = createHash("sha256");
  for (const content of contents) hash.update(content);
  return hash.digest("hex").slice(0, 12);
}

export function readFolder(folder) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath ?? entry.path, entry.name));
  return new Map(
    paths.sort().map((path) => [relative(folder, path).replaceAll(sep, "/"), readFileSync(path)]),
  );
}

export function writeFolder(folder, files) {
  for (const [name, content] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** With a fixed date, so that the same files give the same zip. */
export function zip(files) {
  const entries = [...files].map(([name, content]) => [name, Buffer.from(content)]);
  return zipSync(Object.fromEntries(entries), { mtime: new Date(2000, 0) });
}

/** Fills each {{name}} in a template. */
export const fill = (template, values) => template.replace(/\{\{(\w+)\}\}/g, (_, name) => values[name]);

/** A hash as a Content-Security-Policy or fetch() takes it. */
export const integrity = (content) => `sha256-${createHash("sha256").update(content).digest("base64")}`;
