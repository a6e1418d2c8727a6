/** The playground's interpreter. Its first message is the runtime; each later one is a request in JSON. */
import { boot } from "./boot";
import type { RuntimeFiles } from "./runtime";

export type Reply = { kind: "ready" } | { kind: "answer" | "exception" | "fatal"; text: string };

const reply = (message: Reply) => postMessage(message);

self.onmessage = async ({ data: files }: MessageEvent<RuntimeFiles>) => {
  try {
    const python = await boot(files);
    const handle: (request: string) => string = python.pyimport("wholeturn._bridge").handle;
    self.onmessage = ({ data: request }: MessageEvent<string>) => {
      try {
        reply({ kind: "answer", text: handle(request) });
      } catch (error) {
        // Anything but a Python exception has torn through the interpreter and left it unusable.
        if (error instanceof python.ffi.PythonError) reply({ kind: "exception", text: error.message });
        else reply({ kind: "fatal", text: String(error) });
      }
    };
    reply({ kind: "ready" });
  } catch (error) {
    reply({ kind: "fatal", text: String(error) });
  }
};
