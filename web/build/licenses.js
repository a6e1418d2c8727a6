import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { sources } from "./bundle.js";
import { readFolder, text, web } from "./files.js";

/** The licence of all that the site ships. Call it after bundling, which finds the npm packages. */
export function licenses(micropipFolder, manualNotices) {
  const packages = new Set(
    [...sources].flatMap((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  // Pyodide's package has no licence file. runtime-notices.txt speaks for it.
  packages.delete("node_modules/pyodide");
  const micropip = [...readFolder(micropipFolder)].filter(([path]) => /\/LICENSE[.A-Z]*$/.test(path));
  const insidePyodide = [...readFolder(web("build/notices"))];
  const sections = [
    ["wholeturn", text("../LICENSE")],
    [`${title("node_modules/pyodide")} and what it is built from`, text("build/runtime-notices.txt")],
    ...insidePyodide.map(([file, notice]) => [`${basename(file, ".txt")}, in Pyodide`, notice]),
    ...micropip,
    ...[...packages].sort().map((folder) => [title(folder), licenseIn(web(folder))]),
    ...manualNotices,
  ];
  const rule = "=".repeat(78);
  return sections.map(([name, body]) => `${rule}\n${name}\n${rule}\n\n${`${body}`.trim()}\n`).join("\n\n");
}

function title(folder) {
  const { name, version } = JSON.parse(text(folder, "package.json"));
  return `${name} ${version}`;
}

function licenseIn(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} is in the site but has no licence file.`);
  return readFileSync(join(folder, file));
}
