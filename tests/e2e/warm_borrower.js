// Runs before the site in every frame under test, and stands in for Python's worker. See warm.py.

let workers = 0;

class BorrowedWorker {
  #number = workers++;
  #posted = 0;

  async postMessage(message) {
    this.#posted++;
    if (this.#posted < START_MESSAGES) return;
    const call = this.#posted === START_MESSAGES ? ["greet"] : ["ask", encode(message)];
    const reply = await callLender(this.#number, ...call);
    this.onmessage?.({ data: decode(reply) });
  }

  /** The site ends only a worker that it takes for broken, so no later test may have this one. */
  terminate() {
    this.onmessage = null;
    if (this.#posted >= START_MESSAGES) callLender(this.#number, "discard");
  }
}

// The exercises' frame, which has no address, keeps its own worker: each run is promised a new interpreter.
if (location.protocol === "http:") globalThis.Worker = BorrowedWorker;
