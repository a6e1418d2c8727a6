import { useRef } from "preact/hooks";
import { t } from "../ui/i18n";
import { lazy } from "../ui/lazy";

/** It is fetched once the first screen is drawn, so it is there by the time that anyone opens it. */
const ExampleList = lazy(async () => (await import("./ExampleList")).ExampleList);

export function ExamplesMenu() {
  const menu = useRef<HTMLDivElement>(null);
  return (
    <>
      <button type="button" class="opens-menu" popovertarget="examples">
        {t("header.examples")}
      </button>
      <div ref={menu} id="examples" class="menu" popover="auto">
        <ExampleList onChoice={() => menu.current?.hidePopover()} />
      </div>
    </>
  );
}
