/** Code or output, which may scroll and so must be reachable by keyboard. */
export function Listing({ text, testId }: { text: string; testId?: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: The arrow keys scroll it.
    <pre class="exercise-listing" dir="ltr" tabIndex={0} data-testid={testId}>
      {text}
    </pre>
  );
}
