import { script } from "./bundle.js";
import { digest, integrity } from "./files.js";

/** The service worker, which is told every asset of this build and how to recognise it. */
export function offlineWorker(site, entry) {
  const assets = [...site]
    .filter(([path]) => path.startsWith("assets/"))
    .map(([path, content]) => [path, integrity(content)]);
  const id = digest(site.get("index.html"), JSON.stringify(assets));
  return script("src/host/service-worker/main.ts", { DEPLOYMENT: JSON.stringify({ id, entry, assets }) });
}
