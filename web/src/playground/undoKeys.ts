import { useEffect } from "preact/hooks";
import { redo, undo } from "../state/store";

/** The browser's own undo knows one field alone, and nothing of what the page has written into it. */
function takeOverUndo(event: KeyboardEvent | InputEvent): void {
  const action =
    "inputType" in event ? { historyUndo: undo, historyRedo: redo }[event.inputType] : shortcut(event);
  if (!action || (event.target as Element).closest?.("dialog, [type=password]")) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

function shortcut({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent) {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  // On a Persian keyboard the key has another letter, and only its place tells.
  const letter = /^[\x20-\x7e]$/.test(key) ? key.toUpperCase() : code.replace("Key", "");
  if (letter === "Z") return shiftKey ? redo : undo;
  return letter === "Y" && ctrlKey ? redo : undefined;
}

export function useUndoKeys(): void {
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["keydown", "beforeinput"] as const) {
      addEventListener(type, takeOverUndo, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
}
