import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

interface Props {
  title: string;
  /** The fold opens by itself whenever this changes to something other than "". */
  opensOn?: string;
  children: ComponentChildren;
}

/** A disclosure whose content is not made until it is open. */
export function Fold({ title, opensOn, children }: Props) {
  const isOpen = useSignal(false);
  useEffect(() => {
    if (opensOn) isOpen.value = true;
  }, [opensOn]);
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
