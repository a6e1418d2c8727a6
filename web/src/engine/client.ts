/** The page's one way to Python: requests go to a worker, and their answers come back in order. */
import { effect, signal } from "@preact/signals";
import { discardDownloads, fetchWorker, precompiled, requestRuntime } from "./runtime";
import type { Reply, Request } from "./worker";

export type Failure = "download" | "start" | "hung";
export type Status =
  | { phase: "idle" | "ready" }
  | { phase: "loading"; downloaded: number }
  | { phase: "failed"; reason: Failure; detail: string };

/** The interpreter was lost with all that it held. The next call starts a new one. */
export class Crashed extends Error {}

const START_LIMIT_MS = 60_000;
const CALL_LIMIT_MS = 120_000;

export const status = signal<Status>({ phase: "idle" });
effect(() => {
  document.documentElement.dataset.python = status.value.phase;
});

/** The first of these is with the worker whenever Python is ready. */
const calls: { request: Request; resolve(answer: string): void; reject(error: Error): void }[] = [];
let attempt: AbortController | undefined;
let worker: Worker | undefined;
let watchdog: number | undefined;

/** Waits through loading, and through a failed start until a later one succeeds. */
export async function call<T>(request: object, text?: string): Promise<T> {
  const answer = new Promise<string>((resolve, reject) => {
    calls.push({ request: [JSON.stringify(request), text], resolve, reject });
  });
  const { phase } = status.peek();
  if (phase === "idle") start();
  else if (phase === "ready" && calls.length === 1) sendNext();
  return JSON.parse(await answer);
}

/** Starts Python unless it is running or on its way. */
export function start(): void {
  const { phase } = status.peek();
  if (phase === "loading" || phase === "ready") return;
  status.value = { phase: "loading", downloaded: 0 };
  attempt = new AbortController();
  const { signal: stopped } = attempt;
  launch(stopped).catch((error: Error) => stopped.aborted || fail("download", error.message));
}

/** The worker starts on each file as it arrives, so that the processor and the network are busy together. */
async function launch(stopped: AbortSignal): Promise<void> {
  const files = requestRuntime(showProgress);
  files.wasm = precompiled(files.wasm);
  const spawned = fetchWorker().then((script) => {
    stopped.throwIfAborted();
    worker = spawn(script);
    worker.postMessage(Object.keys(files));
    return worker;
  });
  const sent = Object.entries(files).map(async ([name, file]) => {
    const [receiver, content] = await Promise.all([spawned, file]);
    receiver.postMessage([name, content]);
  });
  await Promise.all(sent);
  stopped.throwIfAborted();
  watchdog = setTimeout(() => fail("hung", ""), START_LIMIT_MS);
}

function spawn(script: ArrayBuffer): Worker {
  // From a blob, because a sandboxed frame cannot start a worker from an address.
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const spawned = new Worker(url);
  spawned.onmessage = ({ data }: MessageEvent<Reply>) => {
    URL.revokeObjectURL(url);
    receive(data);
  };
  spawned.onerror = (event) => {
    event.preventDefault();
    lose(event.message ?? "");
  };
  return spawned;
}

function showProgress(share: number): void {
  const now = status.peek();
  const downloaded = Math.floor(share * 100) / 100;
  if (now.phase === "loading" && downloaded > now.downloaded) status.value = { phase: "loading", downloaded };
}

function receive(reply: Reply): void {
  clearTimeout(watchdog);
  if (reply.kind === "fatal") {
    lose(reply.text);
    return;
  }
  if (reply.kind === "answer") calls.shift()?.resolve(reply.text);
  if (reply.kind === "exception") calls.shift()?.reject(new Error(reply.text));
  sendNext();
  // Last, since whoever watches the status may make a call at once.
  if (reply.kind === "ready") status.value = { phase: "ready" };
}

function sendNext(): void {
  if (!calls[0]) return;
  worker?.postMessage(calls[0].request);
  watchdog = setTimeout(() => lose(`no answer in ${CALL_LIMIT_MS / 1000} s`), CALL_LIMIT_MS);
}

function lose(detail: string): void {
  if (status.peek().phase === "loading") {
    discardDownloads();
    fail("start", detail);
    return;
  }
  for (const { reject } of calls.splice(0)) reject(new Crashed(detail));
  stop({ phase: "idle" });
}

function fail(reason: Failure, detail: string): void {
  stop({ phase: "failed", reason, detail });
}

function stop(next: Status): void {
  clearTimeout(watchdog);
  attempt?.abort();
  worker?.terminate();
  worker = undefined;
  status.value = next;
}
