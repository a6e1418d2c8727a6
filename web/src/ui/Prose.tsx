/** A catalogue sentence, with what stands between backticks set as left-to-right code. */
export function Prose({ text }: { text: string }) {
  return <>{text.split("`").map((piece, i) => (i % 2 ? <code dir="ltr">{piece}</code> : piece))}</>;
}
