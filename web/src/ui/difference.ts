/** The one replacement that turns `before` into `after`, so that the cursor and the scroll stay put. */
export function difference(before: string, after: string) {
  const shorter = Math.min(before.length, after.length);
  let from = 0;
  while (from < shorter && before.charCodeAt(from) === after.charCodeAt(from)) from++;
  let to = before.length;
  let end = after.length;
  while (to > from && end > from && before.charCodeAt(to - 1) === after.charCodeAt(end - 1)) {
    to--;
    end--;
  }
  return { from, to, insert: after.slice(from, end) };
}

/** A text as editors hold it, with every line ending as "\n". */
export const withPlainLines = (text: string) => text.replace(/\r\n?/g, "\n");

/** Whether most of each text is missing from the other, as opposed to a part being added, cut or changed. */
export function isRewritten(before: string, after: string): boolean {
  const { from, to, insert } = difference(withPlainLines(before), withPlainLines(after));
  return 2 * (to - from) > before.length && 2 * insert.length > after.length;
}
