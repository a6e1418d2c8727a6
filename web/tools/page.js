/** Writes index.html, with its Content-Security-Policy. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { script } from "./bundle.js";
import { fill, text, web } from "./files.js";

const FRAME = web("src/exercises/confined.frame.ts");

export async function indexPage({ entry, styles, chunks }, icon, claudeOrigin) {
  const links = [
    `<link rel="icon" href="${icon}">`,
    `<link rel="stylesheet" href="${styles}">`,
    ...chunks.map((chunk) => `<link rel="modulepreload" href="${chunk}">`),
    `<script type="module" src="${entry}"></script>`,
  ];
  const title = JSON.parse(text("locales/en.json"))["page.title"];
  return fill(text("index.html"), { policy: await policy(claudeOrigin), title, links: links.join("\n    ") });
}

async function policy(claudeOrigin) {
  // A srcdoc frame inherits this policy, so the one script of the exercises' frame is allowed by its hash.
  const frame = existsSync(FRAME) ? await script(FRAME) : "";
  const frameHash = createHash("sha256").update(frame).digest("base64");
  return [
    "default-src 'none'",
    `script-src 'self' 'wasm-unsafe-eval' 'sha256-${frameHash}'`,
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
