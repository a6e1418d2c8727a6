/** Starts Python, with wholeturn installed, in a classic worker and from bytes alone: it needs no network. */
import type { Lockfile, PyodideAPI } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import installer from "./install.py";
import type { ArrivingFiles, RuntimeFiles } from "./runtime";

type Files = RuntimeFiles | ArrivingFiles;

/** Give `fullLibrary`, from fetchFullLibrary(), where code may import more than wholeturn does. */
export async function boot(files: Files, fullLibrary?: ArrayBuffer): Promise<PyodideAPI> {
  const python = await load(files);
  const save = async (path: string, bytes: Promise<ArrayBuffer> | ArrayBuffer) => {
    python.FS.writeFile(path, new Uint8Array(await bytes), { canOwn: true });
    return path;
  };
  const scope = python.toPy({});
  python.runPython(installer, { globals: scope });
  scope.get("add_library")(await save("/lib/library.zip", inflate(await files.library)));
  if (fullLibrary) scope.get("add_library")(await save("/lib/full-library.zip", inflate(fullLibrary)));
  await scope.get("install")(
    await save(`/tmp/${await files.wheelName}`, files.wheel),
    await save("/tmp/bytecode.zip", inflate(await files.bytecode)),
  );
  return python;
}

async function load(files: Files): Promise<PyodideAPI> {
  // Only a classic worker can start in a sandboxed frame. Pyodide refuses one, which it knows by this name.
  Object.assign(globalThis, { importScripts: undefined });
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import("pyodide"),
    import("pyodide/pyodide.asm.mjs"),
  ]);
  const core = await inflate(await files.core);
  const wasm = await files.wasm;
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  try {
    return await new Promise((resolve, reject) => {
      // Pyodide takes addresses, not bytes, and would wait for ever if its WebAssembly failed to compile.
      globalThis.fetch = async (url) => new Response(`${url}`.endsWith(".zip") ? core : null);
      WebAssembly.instantiateStreaming = (_, imports) => {
        const instantiated =
          wasm instanceof WebAssembly.Module
            ? WebAssembly.instantiate(wasm, imports).then((instance) => ({ instance, module: wasm }))
            : WebAssembly.instantiate(wasm, imports);
        instantiated.catch(reject);
        return instantiated;
      };
      loadPyodide({
        indexURL: "file:///",
        packageBaseUrl: "file:///",
        lockFileContents: { info, packages: {} } as Lockfile,
        createPyodideModule,
      }).then(resolve, reject);
    });
  } finally {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}

function inflate(bytes: ArrayBuffer): Promise<ArrayBuffer> {
  return new Response(
    new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate")),
  ).arrayBuffer();
}
