/** The current document, and the ways in which the user changes it. */
import { opening } from "virtual:examples";
import { computed, signal } from "@preact/signals";
import {
  type Doc,
  type PanelInputs,
  type SettingChanges,
  withBudget,
  withPanel,
  withSettings,
  withText,
} from "./document";
import { fromExample, loadedExamples, OPENING } from "./examples";

const current = signal(fromExample(OPENING, opening));

export const doc = computed(() => current.value);
// Whatever reads only one of these is not drawn again when the slider moves.
export const text = computed(() => doc.value.text);
export const settings = computed(() => doc.value.settings);
export const panel = computed(() => doc.value.panel);

/** The built-in example, for as long as its text is unchanged. */
export const example = computed(() => {
  const loaded = loadedExamples.value[doc.value.example];
  return loaded?.text === text.value ? loaded : undefined;
});

export function change(next: (doc: Doc) => Doc): void {
  current.value = next(current.peek());
}

export const setText = (text: string) => change((doc) => withText(doc, text));
export const setBudget = (budget: number) => change((doc) => withBudget(doc, budget));
export const setSettings = (changes: SettingChanges) => change((doc) => withSettings(doc, changes));
export const setPanel = (changes: Partial<PanelInputs>) => change((doc) => withPanel(doc, changes));
