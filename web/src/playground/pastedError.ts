import { batch } from "@preact/signals";
import { ask } from "../state/ask";
import { change, doc, setBudget, setPanel, setSettings } from "../state/store";
import { showRow } from "./Row";

/** Puts the API's error in the document, and acts on what it says. */
export async function setError(error: string): Promise<void> {
  change((doc) => ({ ...doc, error }));
  const named = await ask(doc.peek(), "refusal", { text: error });
  if (named.problem || doc.peek().error !== error) return;
  const { index, tokens, maximum } = named;
  batch(() => {
    if (maximum) setBudget(maximum);
    if (tokens) setSettings({ known_tokens: tokens });
    if (index === null) return;
    setPanel({ tab: "turns" });
    showRow(index);
  });
}
