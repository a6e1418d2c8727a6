/**
 * Pyodide's two large files, without the work that they do for packages written in C. This site loads none.
 *
 * The WebAssembly exports over 8,000 symbols for such packages to link to. Every start would download their names
 * and the code that only they reach, and make an object for each.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cached } from "./cache.js";
import { digest, text, web } from "./files.js";

// What Pyodide itself asks of a browser. Allowed more, Binaryen could write code that an older one cannot run.
const FEATURES = [
  "BulkMemory",
  "BulkMemoryOpt",
  "ExceptionHandling",
  "MutableGlobals",
  "NontrappingFPToInt",
  "ReferenceTypes",
  "SignExt",
];
// Where Emscripten's script declares a variable for each export, and then fills them in.
const EXPORT_VARIABLES = /var ([\w$,]+);function assignWasmExports\(wasmExports\)\{(.*?)\}/;

export const pyodideFile = (name) => readFileSync(web("node_modules/pyodide", name));

const wholeWasm = pyodideFile("pyodide.asm.wasm");
const wholeModule = new WebAssembly.Module(wholeWasm);
const wholeScript = pyodideFile("pyodide.asm.mjs").toString();

const wordsIn = (source) => new Set(source.match(/[\w$]+/g));
const mentioned = wordsIn(wholeScript.replace(EXPORT_VARIABLES, "") + pyodideFile("pyodide.mjs"));
for (const { name } of WebAssembly.Module.imports(wholeModule)) mentioned.add(name);

/** An export stays if the scripts name it anywhere else, or the WebAssembly imports it from itself. */
const isUsed = (name) => mentioned.has(name) || mentioned.has(`_${name}`);

export function slimScript() {
  if (!EXPORT_VARIABLES.test(wholeScript)) throw new Error("Pyodide's script has changed its form.");
  return wholeScript.replace(EXPORT_VARIABLES, (_, variables, assignments) => {
    const kept = assignments.split(";").filter((one) => isUsed(one.match(/wasmExports\["(.*?)"\]/)[1]));
    const assigned = wordsIn(kept.join(";"));
    const declared = variables.split(",").filter((name) => assigned.has(name));
    return `var ${declared};function assignWasmExports(wasmExports){${kept.join(";")}}`;
  });
}

export async function slimWasm() {
  const key = digest(text("package.json"), text("build/pyodide.js")); // It pins Pyodide and Binaryen.
  const folder = await cached(`wasm-${key}`, async () => [["python.wasm", await withoutUnusedCode()]]);
  return readFileSync(join(folder, "python.wasm"));
}

async function withoutUnusedCode() {
  const { default: binaryen } = await import("binaryen"); // It is slow to load, and seldom needed.
  const module = binaryen.readBinary(wholeWasm);
  module.setFeatures(FEATURES.reduce((all, name) => all | binaryen.Features[name], 0));
  for (const { name } of WebAssembly.Module.exports(wholeModule)) {
    if (!isUsed(name)) module.removeExport(name);
  }
  module.runPasses(["remove-unused-module-elements"]);
  if (!module.validate())
    throw new Error("Pyodide's WebAssembly uses a feature that FEATURES does not list.");
  return module.emitBinary();
}
