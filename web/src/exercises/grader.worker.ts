/** An interpreter that grades one solution. It talks through a port that the learner's code is not given. */
import { boot } from "../engine/boot";
import type { RuntimeFiles } from "../engine/runtime";

export interface Request {
  exercise: string;
  code: string;
}
export type Reply = { kind: "ready" | "timeout" } | { kind: "report" | "fatal"; text: string };

const TIME_LIMIT_MS = 2000;
const REPEAT_MS = 300;
const MEMORY_LIMIT = 512 * 2 ** 20;
const PAGE_SIZE = 2 ** 16;
const SIGINT = 2;

self.onmessage = async ({
  data,
  ports: [port],
}: MessageEvent<{ files: RuntimeFiles; library: ArrayBuffer }>) => {
  if (!port) return;
  const reply = (message: Reply) => port.postMessage(message);
  try {
    limitMemory();
    const python = await boot(data.files, data.library);
    const grade: (exercise: string, code: string) => string = python.pyimport(
      "wholeturn._exercises.registry",
    ).grade_json;
    port.onmessage = ({ data: { exercise, code } }: MessageEvent<Request>) => {
      python.setInterruptBuffer(alarm(performance.now() + TIME_LIMIT_MS));
      try {
        reply({ kind: "report", text: grade(exercise, code) });
      } catch (error) {
        const interrupted = error instanceof python.ffi.PythonError && error.type === "KeyboardInterrupt";
        reply(interrupted ? { kind: "timeout" } : { kind: "fatal", text: String(error) });
      }
    };
    reply({ kind: "ready" });
  } catch (error) {
    reply({ kind: "fatal", text: String(error) });
  }
};

/**
 * Stands in for the shared buffer that Python polls for signals, which an embedded page cannot have.
 * It rings again in case the code swallowed the interrupt, after a pause in which the report is written.
 */
function alarm(deadline: number): Int32Array {
  const buffer = {
    get 0() {
      if (performance.now() < deadline) return 0;
      deadline = performance.now() + REPEAT_MS;
      return SIGINT;
    },
    set 0(_cleared) {},
  };
  return buffer as unknown as Int32Array;
}

/** Turns runaway growth into a MemoryError, long before a phone would close the tab. */
function limitMemory(): void {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * PAGE_SIZE > MEMORY_LIMIT) throw new RangeError("memory limit");
    return grow.call(this, pages);
  };
}
