import { EditorView } from "@codemirror/view";

/** The page's colour tokens, which are inherited into the editor's shadow root. */
export const theme = EditorView.theme({
  "&": {
    height: "var(--editor-height, auto)",
    maxHeight: "var(--editor-max-height, 32rem)",
    boxSizing: "border-box",
    border: "1px solid var(--edge)",
    borderRadius: "var(--radius)",
    overflow: "hidden",
    background: "var(--paper)",
    color: "var(--ink)",
    fontSize: "0.875rem",
  },
  "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "1px" },
  ".cm-scroller": { overflow: "auto", fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content, .cm-gutter": { minHeight: "var(--editor-min-height, 0)" },
  ".cm-content": { padding: "0.5rem 0", caretColor: "var(--ink)" },
  ".cm-gutters": { border: "none", background: "var(--panel)", color: "var(--muted)" },
  ".cm-specialChar": { color: "var(--error)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--accent-soft)" },
  // Phones zoom in on a field whose text is smaller than this.
  "@media (pointer: coarse)": { ".cm-scroller": { fontSize: "16px" } },
});
