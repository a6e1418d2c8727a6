/**
 * sw.js: keeps one whole deployment, for use offline.
 *
 * Deployments cannot mix. Every asset is named by its content, so the page alone decides which are used,
 * and the page comes from the network whenever there is one. A new worker waits until the old one's tabs
 * have closed, so those tabs still find their files after the host has deleted them.
 */
declare const self: ServiceWorkerGlobalScope;
declare const DEPLOYMENT: { id: string; entry: string; assets: [path: string, integrity: string][] };

const { scope } = self.registration;
// One origin may hold several copies of the site.
const family = `wholeturn ${scope} `;
const cacheName = family + DEPLOYMENT.id;
const isFont = (path: string) => /\.woff2?$/.test(path);

self.addEventListener("install", (event) => event.waitUntil(store()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.replace(scope, "").replace(/[?#].*/, "");
  if (request.mode === "navigate" && ["", "index.html"].includes(path)) event.respondWith(page(request));
  else if (path.startsWith("assets/")) event.respondWith(asset(request));
});

async function store(): Promise<void> {
  const index = await fetch("index.html", { cache: "no-cache" });
  const html = await index.text();
  if (!html.includes(DEPLOYMENT.entry)) throw new Error("The host is between two deployments.");
  const cache = await caches.open(cacheName);
  // One at a time, to leave most of a slow link to the page.
  for (const [path, integrity] of DEPLOYMENT.assets) {
    // What the page has just loaded is not downloaded again, and a font that it never needed is left out.
    const options = {
      integrity,
      mode: "same-origin",
      cache: isFont(path) ? "only-if-cached" : "force-cache",
    } as const;
    try {
      await cache.put(path, (await caches.match(path)) ?? (await fetch(path, options)));
    } catch (error) {
      if (!isFont(path)) throw error;
    }
  }
  // A fresh response, since one that was redirected may not answer a navigation.
  await cache.put("index.html", new Response(html, { headers: index.headers }));
}

async function takeOver(): Promise<void> {
  const names = (await caches.keys()).filter((name) => name.startsWith(family));
  // They are listed oldest first. A later one belongs to a worker that is being installed.
  for (const name of names.slice(0, names.indexOf(cacheName))) await caches.delete(name);
  await self.clients.claim();
}

async function page(request: Request): Promise<Response> {
  try {
    return await fetch(request);
  } catch {
    return (await caches.match("index.html", { cacheName })) ?? Response.error();
  }
}

async function asset(request: Request): Promise<Response> {
  // The browser keeps the compiled code with its own copy, which makes a later start much quicker.
  if (request.url.endsWith(".wasm") && request.cache === "default") {
    const own = await fetch(request, { cache: "only-if-cached", mode: "same-origin" }).catch(() => null);
    if (own?.ok) return own;
  }
  const stored = await caches.match(request, { ignoreVary: true });
  if (stored) return stored;
  const response = await fetch(request);
  if (response.ok && isFont(request.url)) await (await caches.open(cacheName)).put(request, response.clone());
  return response;
}

export {};
