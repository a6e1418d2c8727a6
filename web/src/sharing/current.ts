/** A link to what is on the page now. */
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { PanelInputs } from "../engine/protocol";
import { answer, problem, stale } from "../state/answer";
import { ask } from "../state/bridge";
import { budget, DEFAULT_PANEL, example, panel, settings, text } from "../state/inputs";
import type { Link } from "../state/links/fragment";
import { BadLink, pack } from "../state/links/packing";

/** "unread": the text could hold anything, so it goes into a link only on request. */
export type Current = Link | "waiting" | "unread" | "too-large";

let packed = { text: "", link: pack("") };

/** Whether a link would hold words that the user may not mean to pass on. */
export function holdsOwnText(): boolean {
  return !example.value && (problem.value !== null || Boolean(answer.value?.sheet.hasText));
}

export function useCurrentLink(withText: boolean): Current {
  const inputs = [
    text.value,
    budget.value,
    settings.value,
    panel.value,
    stale.value,
    problem.value,
    withText,
  ];
  const current = useSignal<{ inputs: unknown[]; link: Current } | null>(null);
  useEffect(() => {
    let wanted = true;
    void make(withText)
      .catch((error): Current => (error instanceof BadLink ? "too-large" : "waiting"))
      .then((link) => {
        if (wanted) current.value = { inputs, link };
      });
    return () => {
      wanted = false;
    };
  }, inputs);
  // An outdated link is never shown: it could still hold the text that the user has just left out.
  const made = current.value;
  return made?.inputs.every((value, position) => value === inputs[position]) ? made.link : "waiting";
}

async function make(withText: boolean): Promise<Current> {
  const defaults = example.value?.data.panel ?? DEFAULT_PANEL;
  const changed = Object.entries(panel.value).filter(
    ([name, value]) => value !== defaults[name as keyof PanelInputs],
  );
  const link: Link = { budget: budget.value, settings: settings.value, panel: Object.fromEntries(changed) };
  if (example.value) return { ...link, example: example.value.name };
  if (stale.value && !problem.value) return "waiting";
  if (withText || !holdsOwnText()) return { ...link, h: await packOnce(text.value) };

  const sizes = problem.value ? null : await ask<{ text: string }>("sizes");
  if (!sizes || sizes.problem) return "unread";
  // Left out: whatever holds a word of the user's, needs the text, or is already worked into the sizes.
  const { reserve, pin, pin_latest_user, thinking, keep_turns, target } = link.settings;
  return {
    ...link,
    settings: { reserve, pin, pin_latest_user, thinking, keep_turns, target },
    panel: { ...link.panel, find: undefined },
    h: await packOnce(sizes.text),
  };
}

function packOnce(source: string): Promise<string> {
  if (packed.text !== source) packed = { text: source, link: pack(source) };
  return packed.link;
}
