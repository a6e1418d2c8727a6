import { useSignal } from "@preact/signals";
import { t } from "./i18n";

const SHOWN_MS = 2000;

export function CopyButton({ text, label }: { text: string | (() => Promise<string>); label?: string }) {
  const outcome = useSignal<"copy.done" | "copy.refused" | null>(null);

  async function copy() {
    const content = typeof text === "string" ? text : await text();
    if (!content) return;
    try {
      await navigator.clipboard.writeText(content);
      outcome.value = "copy.done";
    } catch {
      outcome.value = copyInFrame(content) ? "copy.done" : "copy.refused";
    }
    setTimeout(() => {
      outcome.value = null;
    }, SHOWN_MS);
  }

  return (
    <button type="button" disabled={!text} onClick={copy} aria-live="polite">
      {outcome.value ? t(outcome.value) : (label ?? t("copy.do"))}
    </button>
  );
}

/** A plain cross-origin iframe is denied the clipboard API, but not the copy command. */
function copyInFrame(content: string): boolean {
  const supply = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", content);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return copied;
}
