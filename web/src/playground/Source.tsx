import { loadSource } from "virtual:examples";
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { t } from "../ui/i18n";
import { Prose } from "../ui/Prose";

export function Source() {
  const source = useSignal("");
  useEffect(() => {
    void loadSource().then((module) => {
      source.value = module.default;
    });
  }, []);
  return (
    <>
      <p class="hint">
        <Prose text={t("source.about")} />
      </p>
      <pre class="wrap">{source.value}</pre>
    </>
  );
}
