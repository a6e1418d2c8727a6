/** The one script in the confined frame. A worker inherits its maker's origin and policy, so it is made here. */
import type { Parts } from "./harness.worker";

let spawn: () => Worker;
let parts: Promise<Parts>;

/** The first message brings Python. Each later one asks for a new worker, and brings the ports to it. */
addEventListener("message", async ({ source, data, ports: [jobs, control] }) => {
  if (source !== parent) return;
  if (!jobs || !control) {
    const script = URL.createObjectURL(new Blob([data.script], { type: "text/javascript" }));
    spawn = () => new Worker(script);
    parts = withSnapshot(data.parts);
    return;
  }
  try {
    const ready = await parts;
    const worker = spawn();
    worker.onerror = (event) => {
      event.preventDefault();
      control.postMessage(event.message);
    };
    control.onmessage = () => worker.terminate();
    worker.postMessage(ready, [jobs]);
  } catch (error) {
    control.postMessage(String(error));
  }
});

/** Starts Python once, in a worker that never sees a learner's code. The others begin from its memory. */
async function withSnapshot(given: Parts): Promise<Parts> {
  const compiled = { ...given, wasm: await WebAssembly.compile(given.wasm as ArrayBuffer) };
  const worker = spawn();
  return new Promise<Parts>((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.snapshot ? resolve({ ...compiled, ...data }) : reject(data));
    worker.onerror = (event) => {
      event.preventDefault();
      reject(event.message);
    };
    worker.postMessage(compiled);
  }).finally(() => worker.terminate());
}
