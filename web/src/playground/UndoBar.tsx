/** Undo, Redo and Clear, which appear once the user has changed something. */
import { openAddress } from "../state/links/open";
import { forgetWork, unsaved } from "../state/saved";
import { apiKey, canRedo, canUndo, example, hasWork, redo, undo } from "../state/store";
import { t } from "../ui/i18n";

function clear(): void {
  forgetWork();
  void openAddress();
}

export function UndoBar() {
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
