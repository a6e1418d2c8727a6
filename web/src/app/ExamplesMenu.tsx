import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { t } from "../ui/i18n";
import { lazy } from "../ui/lazy";

const ExampleList = lazy(async () => (await import("./ExampleList")).ExampleList);

export function ExamplesMenu() {
  const menu = useRef<HTMLDivElement>(null);
  const wasOpened = useSignal(false);
  return (
    <>
      <button
        type="button"
        class="opens-menu"
        popovertarget="examples"
        onClick={() => {
          wasOpened.value = true;
        }}
      >
        {t("header.examples")}
      </button>
      <div ref={menu} id="examples" class="menu" popover="auto">
        {wasOpened.value && <ExampleList onChoice={() => menu.current?.hidePopover()} />}
      </div>
    </>
  );
}
