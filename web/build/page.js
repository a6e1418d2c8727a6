/** Writes index.html, with its Content-Security-Policy. */
import { script } from "./bundle.js";
import { fill, integrity, text } from "./files.js";
import { cardAddress } from "./lesson/card.js";
import { policyScript } from "./policy.js";

export const title = JSON.parse(text("content/en/site.json"))["page.title"];

export async function indexPage({ entry, styles, chunks }, icon, claudeOrigin) {
  const links = [
    `<meta property="og:title" content="${title}">`,
    `<meta property="og:image" content="${cardAddress("learn/card.png")}">`,
    '<meta name="twitter:card" content="summary_large_image">',
    `<link rel="icon" href="${icon}">`,
    `<link rel="stylesheet" href="${styles}">`,
    ...chunks.map((chunk) => `<link rel="modulepreload" href="${chunk}">`),
    `<script type="module" src="${entry}"></script>`,
  ];
  const policy = policyScript(await pagePolicy(claudeOrigin));
  return fill(text("index.html"), { policy, title, links: links.join("\n    ") });
}

async function pagePolicy(claudeOrigin) {
  // A srcdoc frame inherits this policy, so the one script of the exercises' frame is allowed by its hash.
  const frame = await script("src/exercises/confined.frame.ts");
  return [
    "default-src 'none'",
    `script-src 'self' 'wasm-unsafe-eval' '${integrity(frame)}'`,
    "worker-src 'self' blob:",
    `connect-src 'self' ${claudeOrigin}`,
    // No <style> element is allowed. CodeMirror needs none when it is mounted in a shadow root.
    "style-src 'self'",
    "img-src 'self' data:",
    "font-src 'self'",
    "frame-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}
