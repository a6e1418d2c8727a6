/** Starts Python, with wholeturn installed, in a classic worker and from bytes alone: it needs no network. */
import type { Lockfile, PyodideAPI } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import installer from "./install.py";
import type { RuntimeFiles } from "./runtime";

/** Give `fullLibrary`, from fetchFullLibrary(), where code may import more than wholeturn does. */
export async function boot(files: RuntimeFiles, fullLibrary?: ArrayBuffer): Promise<PyodideAPI> {
  const python = await load(files);
  const save = (path: string, bytes: ArrayBuffer) => {
    python.FS.writeFile(path, new Uint8Array(bytes), { canOwn: true });
    return path;
  };
  const scope = python.toPy({});
  python.runPython(installer, { globals: scope });
  const wheel = save(`/tmp/${files.wheelName}`, files.wheel);
  await scope.get("install")(wheel, save("/tmp/bytecode.zip", await inflate(files.bytecode)));
  if (fullLibrary) scope.get("add_library")(save("/lib/full-library.zip", await inflate(fullLibrary)));
  return python;
}

async function load({ wasm, library }: RuntimeFiles): Promise<PyodideAPI> {
  // Only a classic worker can start in a sandboxed frame. Pyodide refuses one, which it knows by this name.
  Object.assign(globalThis, { importScripts: undefined });
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import("pyodide"),
    import("pyodide/pyodide.asm.mjs"),
  ]);
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  try {
    return await new Promise((resolve, reject) => {
      // Pyodide takes addresses, not bytes, and would wait for ever if its WebAssembly failed to compile.
      globalThis.fetch = async (url) =>
        new Response(`${url}`.endsWith(".zip") ? await inflate(library) : null);
      WebAssembly.instantiateStreaming = (_, imports) => {
        const instantiated = WebAssembly.instantiate(wasm, imports);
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
