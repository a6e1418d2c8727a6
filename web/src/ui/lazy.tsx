import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { t } from "./i18n";

/** A component whose code is fetched when it is first drawn. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const loaded = signal<ComponentType<Props> | "failed" | null>(null);
  let asked = false;
  return (props: Props) => {
    if (!asked) {
      asked = true;
      void load()
        .catch(() => "failed" as const)
        .then((result) => {
          loaded.value = result;
        });
    }
    const Loaded = loaded.value;
    if (!Loaded) return <span hidden aria-busy="true" />;
    if (Loaded !== "failed") return <Loaded {...props} />;
    return (
      <p class="notice error" role="alert">
        {t("page.part-missing")}
      </p>
    );
  };
}
