/** Brings a page of the lesson to life. Without this it still reads, and its questions still open. */
import "../ui/base.css";
import "../ui/persian.css";
import "../ui/controls.css";
import "../ui/masthead.css";
import "../ui/term.css";
import "./essay.css";
import "./figures/figures.css";
import { render } from "preact";
import { reportHeight, reportResult } from "../host/messages";
import { speak } from "../ui/i18n";
import { drawFigure } from "./figures";
import type { Data } from "./Page";

const all = (selector: string) => document.querySelectorAll<HTMLElement>(selector);
const { language, catalogue, figures }: Data = JSON.parse(all("#lesson-data")[0]?.textContent ?? "");
speak(language, catalogue);

const links = [...all("a[href^='../']")] as HTMLAnchorElement[];

// A host that was asked for index.html by name, such as a course platform, may not serve a bare folder.
if (location.pathname.endsWith(".html")) {
  for (const link of links) link.pathname = link.pathname.replace(/\/$/, "/index.html");
}

/** The theme comes in the address, and is passed on in the links that leave this page. */
function applyTheme(): void {
  const theme = new URLSearchParams(location.hash.slice(1)).get("theme");
  if (theme !== "light" && theme !== "dark") return;
  document.documentElement.dataset.theme = theme;
  for (const link of links.filter(({ hash }) => !hash || hash.includes("="))) {
    const parameters = new URLSearchParams(link.hash.slice(1));
    parameters.set("theme", theme);
    link.hash = String(parameters);
  }
}
applyTheme();
addEventListener("hashchange", applyTheme);

// The still figure stays, hidden, since it is the one that is printed.
for (const figure of all("[data-figure]")) {
  const name = figure.dataset.figure as string;
  const live = Object.assign(document.createElement("div"), { className: "live" });
  figure.prepend(live);
  render(drawFigure(name, figures[name] ?? {}), live);
}

for (const choice of all("[data-choice]") as NodeListOf<HTMLDetailsElement>) {
  // Not on `toggle`, which also comes when a search of the page opens a choice.
  choice.querySelector("summary")?.addEventListener("click", () => {
    if (choice.open) return;
    const passed = choice.classList.contains("right");
    const exercise = `learn-${choice.closest("section")?.dataset.step}`;
    reportResult({ exercise, passed, score: Number(passed), choice: choice.dataset.choice });
  });
}

reportHeight();
