/** The built-in examples, each fetched when it is first opened. */
import { examples, opening } from "virtual:examples";
import { signal } from "@preact/signals";
import type { Example } from "../engine/protocol";
import { type Doc, fromExample } from "./document";

export const OPENING = "lesson";
export const DEFAULT_PANEL = opening.panel;

export const loadedExamples = signal<Record<string, Example & { name: string }>>({
  [OPENING]: { ...opening, name: OPENING },
});

/** The document that opens an example. It rejects if the example cannot be fetched. */
export async function loadExample(name: string): Promise<Doc> {
  const data = (await examples[name]?.())?.default ?? opening;
  loadedExamples.value = { [name]: { ...data, name }, ...loadedExamples.value };
  return fromExample(name, data);
}
