// Runs before the site in the lender's page, and takes its worker away from it. See warm.py.

const RealWorker = Worker;
const startMessages = [];
const interpreters = new Map();
const { promise: script, resolve: noteScript } = Promise.withResolvers();

/** A worker says one thing when it has started, and then one thing for each request, in order. */
const start = (url) => {
  const worker = new RealWorker(url);
  const waiting = [];
  const nextReply = () => new Promise((resolve, reject) => waiting.push({ resolve, reject }));
  worker.onmessage = ({ data }) => waiting.shift().resolve(encode(data));
  worker.onerror = ({ message }) => waiting.shift().reject(new Error(message));
  for (const message of startMessages) worker.postMessage(message);
  return { worker, nextReply, greeting: nextReply() };
};

// The site never hears from this worker, so all that it posts is what a start takes.
globalThis.Worker = class {
  constructor(url) {
    interpreters.set(0, start(url));
    noteScript(url);
    document.body.style.display = "none"; // The progress bar would be animated for ever.
  }
  postMessage(message) {
    startMessages.push(message);
    interpreters.get(0).worker.postMessage(message);
  }
  terminate() {}
};

globalThis.lender = {
  /** Gives the number of messages that the site posts to start a worker. */
  async waitForStart(limit) {
    await new Promise((resolve, reject) => {
      lender.greet(0).then(resolve, reject);
      setTimeout(reject, limit, new Error("Python did not start."));
    });
    return startMessages.length;
  },
  async greet(slot) {
    const url = await script;
    if (!interpreters.has(slot)) interpreters.set(slot, start(url));
    return interpreters.get(slot).greeting;
  },
  ask(slot, request) {
    const { worker, nextReply } = interpreters.get(slot);
    worker.postMessage(decode(request));
    return nextReply();
  },
  discard(slot) {
    interpreters.get(slot)?.worker.terminate();
    interpreters.delete(slot);
  },
};
