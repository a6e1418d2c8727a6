/** The frame that this page is in, if it is in one. */
import { signal } from "@preact/signals";

export const isFramed = parent !== window;

/** What a host of our own origin says on the frame: the SCORM launcher, or the Embed dialog. */
export const told: { learner?: string; preview?: string } =
  (frameElement as HTMLElement | null)?.dataset ?? {};

export const isPreview = told.preview !== undefined;

/** Whether the page has come into the reader's view. A preview is measured at once, seen or not. */
export const isSeen = signal(isPreview);

new IntersectionObserver((entries) => {
  if (entries.some((entry) => entry.isIntersecting)) isSeen.value = true;
}).observe(document.documentElement);
