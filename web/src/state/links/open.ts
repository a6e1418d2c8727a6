/** Setting the page up from its address. */
import { examples } from "virtual:examples";
import { batch, signal } from "@preact/signals";
import { exerciseIds } from "../exerciseIds";
import { DEFAULT_PANEL, editText, openExample, panel, setBudget, settings } from "../inputs";
import { chooseLanguage, editable, embedded, exercise, theme } from "../place";
import { readLink, readPlace } from "./fragment";
import { BadLink, unpack } from "./packing";

export const linkProblem = signal<BadLink["reason"] | "unfetched" | null>(null);
let opened = 0;

export async function openLink(fragment: string): Promise<void> {
  const mine = ++opened;
  const place = readPlace(fragment);
  const [apply] = await Promise.all([prepare(fragment), chooseLanguage(place.lang)]);
  if (mine !== opened) return;
  batch(() => {
    embedded.value = Boolean(place.embed);
    editable.value = !place.embed || Boolean(place.edit);
    theme.value = place.theme === "light" || place.theme === "dark" ? place.theme : undefined;
    exercise.value = exerciseIds.find((id) => id === place.exercise);
    linkProblem.value = place.exercise && !exercise.value ? "unknown-example" : null;
    apply();
  });
}

/** Does all the waiting, and gives the function that then changes the inputs at one stroke. */
async function prepare(fragment: string): Promise<() => void> {
  try {
    const link = readLink(fragment);
    const name = link.example ?? "lesson";
    if (!Object.hasOwn(examples, name)) throw new BadLink("unknown-example");
    const text = link.h === undefined ? undefined : await unpack(link.h);
    const data = (await examples[name]?.())?.default;
    return () => {
      if (data) openExample(name, data);
      if (text !== undefined) editText(text);
      if (link.budget !== undefined) setBudget(link.budget);
      settings.value = link.settings;
      panel.value = { ...(text === undefined ? panel.value : DEFAULT_PANEL), ...link.panel };
    };
  } catch (error) {
    return () => {
      linkProblem.value = error instanceof BadLink ? error.reason : "unfetched";
    };
  }
}
