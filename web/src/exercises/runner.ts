/** Runs a learner's code in a frame with no origin and no network, and in a new interpreter every time. */
import { signal } from "@preact/signals";
import { fetchFullLibrary, fetchRuntime } from "../engine/runtime";
import frameScript from "./confined.frame.ts?script";
import type { Reply, Request } from "./grader.worker";
import type { Ending } from "./report";

// The page's policy is inherited as well, and allows this one inline script by its hash.
const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:";
const START_LIMIT_MS = 60_000;
/** For code that the worker's own, earlier interrupt cannot reach, such as a loop inside C. */
const RUN_LIMIT_MS = 2800;

type Unstarted = Extract<Ending, { kind: "unstarted" }>;
interface Interpreter {
  ask(request: Request): Promise<Reply>;
  close(): void;
}

/** The share of the runtime that has arrived. */
export const downloaded = signal(0);
let spare: Promise<Interpreter | Unstarted> | undefined;

/** Starts the next run's interpreter while the learner is still typing. */
export function prepare(): Promise<Interpreter | Unstarted> {
  const starting = spare ?? start();
  spare = starting;
  starting.then((started) => {
    if ("cause" in started && spare === starting) spare = undefined; // The next run tries again.
  });
  return starting;
}

/** Frees the interpreter that was waiting for a run. */
export function release(): void {
  spare?.then((started) => "close" in started && started.close());
  spare = undefined;
}

export async function run(request: Request, onStarted: () => void): Promise<Ending> {
  const taken = prepare();
  spare = undefined;
  const interpreter = await taken;
  if ("cause" in interpreter) return interpreter;
  onStarted();
  const reply = await interpreter.ask(request);
  interpreter.close();
  if (reply.kind === "report") return { kind: "graded", report: JSON.parse(reply.text) };
  return { kind: "stopped", cause: reply.kind === "timeout" ? "timeout" : "crash" };
}

async function start(): Promise<Interpreter | Unstarted> {
  try {
    const [files, library, { default: script }] = await Promise.all([
      fetchRuntime((share) => {
        downloaded.value = share;
      }),
      fetchFullLibrary(),
      import("./grader.worker.ts?script"),
    ]);
    downloaded.value = 1;
    return await confine({ script, files, library });
  } catch (error) {
    return { kind: "unstarted", cause: "download", detail: String(error) };
  }
}

async function confine(parts: object): Promise<Interpreter | Unstarted> {
  const requests = new MessageChannel();
  const failures = new MessageChannel();
  const nextReply = (limit: number) =>
    new Promise<Reply>((resolve) => {
      requests.port1.onmessage = ({ data }) => resolve(data);
      failures.port1.onmessage = ({ data }) => resolve({ kind: "fatal", text: data ?? "" });
      setTimeout(resolve, limit, { kind: "timeout" });
    });

  const frame = document.createElement("iframe");
  frame.hidden = true;
  frame.setAttribute("sandbox", "allow-scripts");
  frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${frameScript}</script>`;
  frame.onload = () => frame.contentWindow?.postMessage(parts, "*", [requests.port2, failures.port2]);
  document.body.append(frame);

  const close = () => {
    requests.port1.close();
    failures.port1.close();
    frame.remove(); // Its worker ends with it.
  };
  const ask = (request: Request) => {
    requests.port1.postMessage(request);
    return nextReply(RUN_LIMIT_MS);
  };
  const reply = await nextReply(START_LIMIT_MS);
  if (reply.kind === "ready") return { ask, close };
  close();
  return reply.kind === "fatal"
    ? { kind: "unstarted", cause: "start", detail: reply.text }
    : { kind: "unstarted", cause: "hung", detail: "" };
}
