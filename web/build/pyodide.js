/**
 * Pyodide's two large files, without the work that they do for packages written in C. This site loads none.
 *
 * The WebAssembly exports over 8,000 symbols for such packages to link to. Every start would download their names
 * and make an object for each. It would also compile a small module for each of OpenGL's 274 functions.
 */
import { readFileSync } from "node:fs";
import { web } from "./files.js";

const EXPORT_SECTION = 7;
const HEADER_BYTES = 8;
// Where Emscripten's script declares a variable for each export, and then fills them in.
const EXPORT_VARIABLES = /var ([\w$,]+);function assignWasmExports\(wasmExports\)\{(.*?)\}/;
// Where it decides whether a function that the WebAssembly points to has still to be linked.
const NEEDS_LINKING = "if(entry.value==-1){var value=resolveGlobalSymbol(symName";

export const pyodideFile = (name) => readFileSync(web("node_modules/pyodide", name));

const wholeWasm = pyodideFile("pyodide.asm.wasm");
const wholeScript = pyodideFile("pyodide.asm.mjs").toString();

const wordsIn = (source) => new Set(source.match(/[\w$]+/g));
const mentioned = wordsIn(wholeScript.replace(EXPORT_VARIABLES, "") + pyodideFile("pyodide.mjs"));
for (const { name } of WebAssembly.Module.imports(new WebAssembly.Module(wholeWasm))) mentioned.add(name);

/** An export stays if the scripts name it anywhere else, or the WebAssembly imports it from itself. */
const isUsed = (name) => mentioned.has(name) || mentioned.has(`_${name}`);

export function slimScript() {
  if (!EXPORT_VARIABLES.test(wholeScript) || !wholeScript.includes(NEEDS_LINKING)) {
    throw new Error("Pyodide's script has changed its form.");
  }
  const withoutOpenGl = wholeScript.replace(NEEDS_LINKING, 'if(!symName.startsWith("emscripten_gl"))$&');
  return withoutOpenGl.replace(EXPORT_VARIABLES, (_, variables, assignments) => {
    const kept = assignments.split(";").filter((one) => isUsed(one.match(/wasmExports\["(.*?)"\]/)[1]));
    const assigned = wordsIn(kept.join(";"));
    const declared = variables.split(",").filter((name) => assigned.has(name));
    return `var ${declared};function assignWasmExports(wasmExports){${kept.join(";")}}`;
  });
}

/** The format is in https://webassembly.github.io/spec/core/binary/modules.html. */
export function slimWasm() {
  let at = HEADER_BYTES;
  const readNumber = () => {
    const byte = wholeWasm[at++];
    return byte < 128 ? byte : byte - 128 + 128 * readNumber();
  };
  const readSized = () => {
    const size = readNumber();
    at += size;
    return wholeWasm.subarray(at - size, at);
  };
  const readExport = () => {
    const start = at;
    const name = readSized().toString();
    at++; // Its kind.
    readNumber(); // Its index.
    return { name, bytes: wholeWasm.subarray(start, at) };
  };

  while (wholeWasm[at++] !== EXPORT_SECTION) readSized();
  const before = wholeWasm.subarray(0, at);
  readNumber(); // The section's size.
  const kept = Array.from({ length: readNumber() }, readExport).filter(({ name }) => isUsed(name));
  const section = Buffer.concat([encoded(kept.length), ...kept.map(({ bytes }) => bytes)]);
  return Buffer.concat([before, encoded(section.length), section, wholeWasm.subarray(at)]);
}

/** Seven bits to a byte, the lowest first. The eighth bit says that more follow. */
const encoded = (number) =>
  Buffer.from(number < 128 ? [number] : [128 + (number % 128), ...encoded(Math.floor(number / 128))]);
