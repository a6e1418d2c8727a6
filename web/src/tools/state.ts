/** What the engineer's tools remember while their code is not loaded or their fold is shut. */
import { batch, signal } from "@preact/signals";
import { editText, text } from "../playground/inputs";

export const refusalText = signal("");
export const refusalOpen = signal(false);

/** Moves an API's error out of the editor, and puts back the history that it was pasted over. */
export function takeAsRefusal(history: string): void {
  batch(() => {
    refusalText.value = text.value;
    refusalOpen.value = true;
    editText(history);
  });
}
