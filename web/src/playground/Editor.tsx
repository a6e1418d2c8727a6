import { computed, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { answer, problem, stale } from "../state/answer";
import { rehearseWhenQuiet } from "../state/ask";
import { shownText, withoutHistorySettings, withText } from "../state/document";
import { change, doc, setText, text } from "../state/store";
import { say, t } from "../ui/i18n";
import { lazy } from "../ui/lazy";
import { Prose } from "../ui/Prose";
import { Notices } from "./Notices";
import { setError } from "./pastedError";

const LargeEditor = lazy(async () => (await import("./LargeEditor")).LargeEditor);

/** Python's limit. It is checked here too, so that a huge file is refused before it is read. */
const MAX_MEGABYTES = 64;

/** A text area lays out all its text on every change, so past this the editor that does not takes over. */
function isLarge(content: string): boolean {
  return content.length > 400_000 || content.split("\n", 4001).length > 4000;
}

const large = computed(() => isLarge(text.value));
const format = computed(() => (stale.value ? undefined : answer.value?.sheet.format));

export function Editor() {
  const area = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const refusedFile = useSignal<string | null>(null);
  const jump = useSignal<{ line: number; column: number } | undefined>(undefined);

  useEffect(rehearseWhenQuiet, []);
  useEffect(() => {
    if (!jump.value || !area.current) return;
    const { line, column } = jump.value;
    const offset = area.current.value
      .split("\n", line - 1)
      .reduce((sum, before) => sum + before.length + 1, column - 1);
    area.current.setSelectionRange(offset, offset);
    area.current.focus();
    jump.value = undefined;
  }, [jump.value]);

  async function open(file: File | undefined) {
    if (!file) return;
    const fits = file.size <= MAX_MEGABYTES * 2 ** 20;
    const content = fits ? await file.text().catch(() => null) : null;
    if (content !== null) change((doc) => withoutHistorySettings(withText(doc, content)));
    const values = { name: file.name, limit: MAX_MEGABYTES };
    refusedFile.value = content !== null ? null : t(fits ? "editor.unopened" : "editor.too-large", values);
  }

  function drop(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") void open(event.dataTransfer.files[0]);
  }

  function paste(event: ClipboardEvent) {
    const { value, selectionStart, selectionEnd } = event.currentTarget as HTMLTextAreaElement;
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (selectionEnd - selectionStart === value.length) change(withoutHistorySettings);
    if (!isLarge(pasted)) return; // Left to the browser, so that its own undo still works.
    event.preventDefault();
    setText(value.slice(0, selectionStart) + pasted + value.slice(selectionEnd));
    jump.value = { line: 1, column: 1 };
  }

  return (
    <div class="editor" onDragOverCapture={drop} onDropCapture={drop}>
      <div class="line">
        <h2>{t("editor.name")}</h2>
        <span class="hint format">{format.value && t(`format.${format.value}`)}</span>
        <button type="button" onClick={() => picker.current?.click()}>
          {t("editor.open")}
        </button>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={async ({ currentTarget }) => {
            await open(currentTarget.files?.[0]);
            currentTarget.value = "";
          }}
        />
      </div>
      {large.value ? (
        <div class="large">
          <LargeEditor jumpTo={jump.value} />
        </div>
      ) : (
        <textarea
          ref={area}
          class="code"
          dir="ltr"
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          aria-label={t("editor.name")}
          aria-invalid={problem.value !== null}
          aria-describedby="editor-problem"
          data-testid="history"
          value={shownText(doc.value)}
          onInput={(event) => setText(event.currentTarget.value)}
          onPaste={paste}
        />
      )}
      <div id="editor-problem" role="alert">
        {refusedFile.value && <p class="notice error">{refusedFile.value}</p>}
        <Unreadable
          onShow={(place) => {
            jump.value = place;
          }}
        />
      </div>
      <Notices />
      <p class="hint">{t("editor.hint")}</p>
    </div>
  );
}

/** Moves an API's error out of the editor, and puts back the history that it was pasted over. */
function takeAsRefusal(history: string): void {
  const error = text.value;
  setText(history);
  void setError(error);
}

function Unreadable({ onShow }: { onShow(place: { line: number; column: number }): void }) {
  if (!problem.value) return null;
  const { cause, line, column } = problem.value;
  const previous = answer.value;
  return (
    <p class="notice error">
      <b>{t("editor.line", { line })}</b> <Prose text={say(cause)} />{" "}
      {cause[0] === "unreadable.api-error" && previous?.sheet.hasText ? (
        <button type="button" onClick={() => takeAsRefusal(previous.doc.text)}>
          {t("editor.as-refusal")}
        </button>
      ) : (
        <button type="button" class="quiet" onClick={() => onShow({ line, column })}>
          {t("editor.show")}
        </button>
      )}
    </p>
  );
}
