/** Keeps the result of a slow build step in .cache/, under a name such as `manual-DIGEST`. */
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { web, writeFolder } from "./files.js";

const CACHE = web("../.cache/build");

/** The folder `name` in the cache, which replaces older ones of its kind and appears whole or not at all. */
export async function cached(name, make) {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  const files = await make();
  mkdirSync(CACHE, { recursive: true });
  for (const old of readdirSync(CACHE)) {
    if (old.split("-")[0] === name.split("-")[0]) rmSync(join(CACHE, old), { recursive: true });
  }
  const draft = mkdtempSync(join(CACHE, "draft-"));
  writeFolder(draft, files);
  renameSync(draft, folder);
  return folder;
}
