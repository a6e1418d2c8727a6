/** The one script in the confined frame. A worker inherits its maker's origin and policy, so it is made here. */

addEventListener(
  "message",
  ({ data: { script, ...runtime }, ports: [requests, failures] }) => {
    const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
    worker.onerror = (event) => {
      event.preventDefault();
      failures?.postMessage(event.message);
    };
    worker.postMessage(runtime, requests ? [requests] : []);
  },
  { once: true },
);
