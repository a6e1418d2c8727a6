import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "./i18n";
import "./dialog.css";

interface Props {
  class: string;
  title: ComponentChildren;
  /** Buttons that stand before Close. */
  tools?: ComponentChildren;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog, which is open for as long as it is drawn. */
export function Dialog({ class: name, title, tools, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={name} aria-labelledby={heading} onClose={onClose}>
      <div class="line heading">
        <h2 id={heading}>{title}</h2>
        {tools}
        <button type="button" class="quiet" onClick={() => dialog.current?.close()}>
          {t("page.close")}
        </button>
      </div>
      {children}
    </dialog>
  );
}
