/** Setting the page up from its address. */
import { examples } from "virtual:examples";
import { batch, signal } from "@preact/signals";
import { type Doc, withBudget, withText } from "../document";
import { DEFAULT_PANEL, loadExample, OPENING } from "../examples";
import { exerciseIds } from "../exerciseIds";
import { knownLanguage, loadLanguage, place } from "../place";
import { change } from "../store";
import { readLink, readPlace } from "./fragment";
import { BadLink, unpack } from "./packing";

export const linkProblem = signal<BadLink["reason"] | "unfetched" | null>(null);

export async function openAddress(): Promise<void> {
  const fragment = location.hash;
  const asked = readPlace(fragment);
  const lang = knownLanguage(asked.lang);
  const exercise = exerciseIds.find((id) => id === asked.exercise);
  const theme = ["light", "dark"].find((name) => name === asked.theme);
  const [opened] = await Promise.all([fromLink(fragment).catch(reasonFor), loadLanguage(lang)]);
  if (location.hash !== fragment) return;
  batch(() => {
    place.value = { ...asked, exercise, lang, theme };
    linkProblem.value = asked.exercise && !exercise ? "unknown-example" : null;
    if (typeof opened === "string") linkProblem.value = opened;
    else change(() => opened);
  });
}

const reasonFor = (error: unknown) => (error instanceof BadLink ? error.reason : "unfetched");

async function fromLink(fragment: string): Promise<Doc> {
  const link = readLink(fragment);
  const name = link.example ?? OPENING;
  if (!Object.hasOwn(examples, name)) throw new BadLink("unknown-example");
  let doc = await loadExample(name);
  if (link.h !== undefined) doc = { ...withText(doc, await unpack(link.h)), panel: DEFAULT_PANEL };
  if (link.budget !== undefined) doc = withBudget(doc, link.budget);
  return { ...doc, settings: link.settings, panel: { ...doc.panel, ...link.panel } };
}
