/** What makes the code editor a Python editor. */
import { indentLess, indentMore } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--accent)" },
  { tag: [tags.string, tags.number], color: "var(--warning)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "600" },
]);

/** A wrapped line goes on well to the right, where it cannot be taken for a change of indentation. */
const hangingIndent = EditorView.theme({ ".cm-line": { paddingLeft: "11ch", textIndent: "-10ch" } });

/** Lets Tab move the focus until another key is pressed. CodeMirror's own Escape allows two seconds for it. */
function releaseTab(view: EditorView): boolean {
  view.setTabFocusMode(Number.MAX_SAFE_INTEGER);
  return true;
}

export function pythonEditing(onRun: () => void): Extension {
  const run = () => {
    onRun();
    return true;
  };
  return [
    pythonLanguage,
    EditorView.lineWrapping,
    hangingIndent,
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    syntaxHighlighting(colours),
    keymap.of([
      { key: "Ctrl-Enter", run },
      { key: "Cmd-Enter", run },
      { key: "Tab", run: indentMore, shift: indentLess },
      { key: "Escape", run: releaseTab },
    ]),
  ];
}
