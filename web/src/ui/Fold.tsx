import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  /** Given where something else opens the fold too. */
  open?: Signal<boolean>;
  children: ComponentChildren;
}

/** A disclosure whose content is not made until it is open. */
export function Fold({ title, open, children }: Props) {
  const own = useSignal(false);
  const isOpen = open ?? own;
  return (
    <details
      class="fold"
      open={isOpen.value}
      onToggle={(event) => {
        isOpen.value = event.currentTarget.open;
      }}
    >
      <summary>{title}</summary>
      {isOpen.value && <div class="stack">{children}</div>}
    </details>
  );
}
