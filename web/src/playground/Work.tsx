/** Undo, Redo and Clear, which appear once the user has changed something. */
import { useEffect } from "preact/hooks";
import { openAddress } from "../state/links/open";
import { forgetWork, unsaved } from "../state/saved";
import { apiKey, canRedo, canUndo, example, hasWork, redo, undo } from "../state/store";
import { t } from "../ui/i18n";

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

function clear(): void {
  forgetWork();
  void openAddress();
}

export function Work() {
  const why = unsaved.value;
  const isUnreadable = why === "newer" || why === "damaged";
  if (!hasWork.value && !apiKey.value && !isUnreadable) return null;
  return (
    <>
      <div class="line work">
        <button type="button" aria-disabled={!canUndo.value} onClick={undo}>
          {t("work.undo")}
        </button>
        <button type="button" aria-disabled={!canRedo.value} onClick={redo}>
          {t("work.redo")}
        </button>
        <button type="button" class="quiet" title={t("work.clear-about")} onClick={clear}>
          {t("work.clear")}
        </button>
      </div>
      {why && (isUnreadable || !example.value) && (
        <p class="notice" role="status">
          {t(`work.unsaved.${why}`)}
        </p>
      )}
    </>
  );
}
