import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { lazy } from "./lazy";
import { Prose } from "./Prose";
import "./term.css";

interface Props {
  id: string;
  words: string;
  onOpen?(): void;
  children: ComponentChildren;
}

/** Words that show an explanation when they are pressed. The browser does that, so it needs no script. */
export function Explained({ id, words, onOpen, children }: Props) {
  return (
    <>
      <button type="button" class="term" popovertarget={id} onClick={onOpen}>
        {words}
      </button>
      <span id={id} class="definition" popover="auto" role="status">
        {children}
      </span>
    </>
  );
}

const Definition = lazy(async () => (await import("./Glossary")).Definition);

/** A term of the glossary, which is fetched when one is first asked for. */
export function Term({ name, words }: { name: string; words: string }) {
  const [asked, setAsked] = useState(false);
  return (
    <Explained id={useId()} words={words} onOpen={() => setAsked(true)}>
      {asked && <Definition name={name} />}
    </Explained>
  );
}

/** A catalogue sentence in which `[words](term:name)` marks a term, as it does in the lesson. */
export function WithTerms({ text }: { text: string }) {
  return text.split(/(\[[^\]]+\]\(term:[\w-]+\))/).map((piece) => {
    const [, words, name] = piece.match(/^\[(.+)\]\(term:(.+)\)$/) ?? [];
    return words && name ? <Term key={name} name={name} words={words} /> : <Prose key={piece} text={piece} />;
  });
}
