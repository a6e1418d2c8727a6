/** Starts Python, with wholeturn installed, in a classic worker and from bytes alone: it needs no network. */
import type { Lockfile, PyodideAPI, PyodideConfig } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import { inflate } from "./inflate";
import installer from "./install.py";
import type { ArrivingFiles, RuntimeFiles } from "./runtime";

type Files = RuntimeFiles | ArrivingFiles;

export async function boot(files: Files): Promise<PyodideAPI> {
  const python = await load(files);
  const save = async (path: string, bytes: Promise<ArrayBuffer> | ArrayBuffer) => {
    python.FS.writeFile(path, new Uint8Array(await bytes), { canOwn: true });
    return path;
  };
  const scope = python.toPy({});
  python.runPython(installer, { globals: scope });
  scope.get("add_library")(await save("/lib/library.zip", inflate(await files.library)));
  await scope.get("install")(
    await save(`/tmp/${await files.wheelName}`, files.wheel),
    await save("/tmp/bytecode.zip", inflate(await files.bytecode)),
  );
  return python;
}

/** Python alone, with only the modules that it needs in order to start. */
export async function load(
  files: Pick<Files, "core" | "wasm">,
  options: PyodideConfig = {},
): Promise<PyodideAPI> {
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
        ...options,
      }).then(resolve, reject);
    });
  } finally {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}
