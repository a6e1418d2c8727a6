/** What the engineer's tools remember while their code is not loaded or their fold is shut. */
import { batch, signal } from "@preact/signals";
import { editText, text } from "../state/inputs";

export const refusalText = signal("");
/** Whether that error has yet to be acted on. Opening the fold again must not set the budget again. */
export const refusalIsNew = signal(false);
export const refusalOpen = signal(false);

export function setRefusal(error: string): void {
  refusalIsNew.value = true;
  refusalText.value = error;
}

/** Moves an API's error out of the editor, and puts back the history that it was pasted over. */
export function takeAsRefusal(history: string): void {
  batch(() => {
    setRefusal(text.value);
    refusalOpen.value = true;
    editText(history);
  });
}
