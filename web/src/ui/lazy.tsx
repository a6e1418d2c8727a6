import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { t } from "./i18n";

/** Some browsers remember that a module failed until the page is reloaded. That is done once the host answers. */
async function reloadIfOnline(): Promise<void> {
  const response = await fetch(location.pathname, { method: "HEAD", cache: "no-store" }).catch(() => null);
  if (response?.ok) location.reload();
}

/** A component whose code is fetched when it is first drawn. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const loaded = signal<ComponentType<Props> | "unasked" | "loading" | "failed">("unasked");

  async function fetchCode(): Promise<void> {
    loaded.value = "loading";
    loaded.value = await load().catch(() => "failed" as const);
  }

  async function retry(): Promise<void> {
    await fetchCode();
    if (loaded.peek() === "failed") await reloadIfOnline();
  }

  return (props: Props) => {
    if (loaded.peek() === "unasked") void fetchCode();
    const Loaded = loaded.value;
    if (typeof Loaded !== "string") return <Loaded {...props} />;
    if (Loaded !== "failed") return <span hidden aria-busy="true" />;
    return (
      <div class="notice error line" role="alert">
        <span>{t("page.part-missing")}</span>
        <button type="button" onClick={retry}>
          {t("python.retry")}
        </button>
      </div>
    );
  };
}
