// Added to every page. Only some drivers can read the console, so the page tells its server what went wrong.
{
  const server = new URL("problem/", document.currentScript.src);
  const report = (problem) =>
    fetch(server + encodeURIComponent(problem), { keepalive: true }).catch(() => {});
  addEventListener("error", (event) => report(event.message));
  addEventListener("unhandledrejection", (event) => report(event.reason));
  addEventListener("securitypolicyviolation", (event) =>
    report(`${event.violatedDirective} ${event.blockedURI}`),
  );
}
