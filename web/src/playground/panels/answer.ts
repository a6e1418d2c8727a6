/** The answer for the open panel. It follows the main answer, so it never holds the slider up. */
import { effect, signal } from "@preact/signals";
import type { Panels } from "../../engine/protocol";
import { answer, stale, stored } from "../../state/answer";
import { ask, coalesced } from "../../state/bridge";
import { budget, panel } from "../../state/inputs";

const SETTLE_MS = 120;

const shown = signal<{ tab: string; text: string; data: Panels[keyof Panels] } | null>(null);
let version = 0;

export function panelAnswer<Tab extends keyof Panels>(tab: Tab): Panels[Tab] | null {
  const now = shown.value;
  return now?.tab === tab && now.text === answer.value?.text ? (now.data as Panels[Tab]) : null;
}

const refresh = coalesced(async () => {
  const [asOf, inputs, text] = [version, panel.peek(), answer.peek()?.text ?? ""];
  if (inputs.tab === "turns" || stale.peek()) return;
  // A crash is the main answer's to report and recover from.
  const data = await ask<Panels[keyof Panels]>(inputs.tab, inputs).catch(() => null);
  if (data && !data.problem && asOf === version) shown.value = { tab: inputs.tab, text, data };
});

effect(() => {
  version++;
  const [inputs, example] = [panel.value, stored.value];
  if (!answer.value || inputs.tab === "turns") return;
  if (
    example?.shown &&
    example.budget === budget.value &&
    `${Object.values(example.panel)}` === `${Object.values(inputs)}`
  ) {
    shown.value = { tab: inputs.tab, text: example.text, data: example.shown };
    return;
  }
  const timer = setTimeout(refresh, inputs.tab === "strategies" ? SETTLE_MS : 0);
  return () => clearTimeout(timer);
});
