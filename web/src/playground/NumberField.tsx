import { useSignal } from "@preact/signals";
import { useId } from "preact/hooks";
import { python } from "../engine/client";
import type { Problem } from "../engine/protocol";
import { say } from "../ui/i18n";
import { Prose } from "../ui/Prose";

interface Props {
  label: string;
  value: number | undefined;
  onChange(value: number): void;
  /** Given where the field may be left empty. */
  onClear?(): void;
  placeholder?: string;
  testId?: string;
}

/** A count as people type it. Plain digits are taken at once; Python reads `10k`, `10,000` and the like. */
export function NumberField({ label, value, onChange, onClear, placeholder, testId }: Props) {
  /** What was typed, for as long as `value` is still what it led to. */
  const draft = useSignal<{ text: string; value: number | undefined; problem?: Problem } | null>(null);
  const typed = draft.value && draft.value.value === value ? draft.value : null;
  const id = useId();

  async function take(text: string) {
    const plain = /^\d{1,12}$/.test(text);
    const blank = !text.trim();
    const entry = { text, value: plain ? Number(text) : blank && onClear ? undefined : value };
    draft.value = entry;
    if (plain) return onChange(Number(text));
    if (blank) return onClear?.();
    const reply = await python.call("number", { text });
    if (draft.peek() !== entry) return;
    draft.value = { ...entry, ...reply };
    if (!reply.problem) onChange(reply.value);
  }

  return (
    <>
      <input
        class="number"
        dir="ltr"
        inputMode="numeric"
        autocomplete="off"
        aria-label={label}
        aria-invalid={Boolean(typed?.problem)}
        aria-describedby={typed?.problem && id}
        data-testid={testId}
        placeholder={placeholder}
        value={typed?.text ?? value ?? ""}
        onInput={(event) => take(event.currentTarget.value)}
        onBlur={() => {
          if (typed?.text.trim() === "") draft.value = null;
        }}
      />
      {typed?.problem && (
        <span class="field-problem" id={id} role="alert">
          <Prose text={say(typed.problem.cause)} />
        </span>
      )}
    </>
  );
}
