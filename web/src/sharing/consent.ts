import { useSignal } from "@preact/signals";
import { text } from "../state/store";

/** Whether the user has chosen to put the text into a link. The choice holds for that text alone. */
export function useConsent(): [given: boolean, give: (given: boolean) => void] {
  const agreed = useSignal<string | null>(null);
  return [
    agreed.value === text.value,
    (given) => {
      agreed.value = given ? text.value : null;
    },
  ];
}
