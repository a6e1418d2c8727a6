/** Notices that the site was deployed anew under an open page, whose remaining files may then be gone. */
import { signal } from "@preact/signals";

export const outdated = signal(false);

async function compare(): Promise<void> {
  const entry = document.querySelector("script[type=module]")?.getAttribute("src") ?? "";
  try {
    const response = await fetch(location.pathname, { cache: "no-store" });
    if (response.ok && !(await response.text()).includes(entry)) outdated.value = true;
  } catch {
    // Offline, so nothing can be known.
  }
}

// This sees a missing file whichever code asked for it, and whether or not that code caught the error.
new PerformanceObserver((list) => {
  const loads = list.getEntries() as PerformanceResourceTiming[];
  if (loads.some(({ name, responseStatus }) => responseStatus >= 400 && name.includes("/assets/"))) compare();
}).observe({ type: "resource" });
