import { useRef } from "preact/hooks";

interface Props {
  label: string;
  testId?: string;
  multiple?: boolean;
  onChoose(files: File[]): void;
}

/** The browser's own button speaks the browser's language, and not the page's. */
export function FileButton({ label, testId, multiple, onChoose }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
        data-testid={testId}
        onChange={({ currentTarget }) => {
          onChoose([...(currentTarget.files ?? [])]);
          currentTarget.value = ""; // So that the same file can be chosen again.
        }}
      />
    </>
  );
}
