/** What the three screens share. */
import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Assignment, OpenedAssignment } from "../engine/protocol";
import { TextField } from "../ui/choices";
import { type Sentence, say, t } from "../ui/i18n";
import { Prose } from "../ui/Prose";
import { openLink, openText } from "./assignment";
import { attempt, readable } from "./python";

export function Reason({ of }: { of: Sentence | undefined }) {
  if (!of) return null;
  return (
    <p class="notice error" role="alert">
      <Prose text={say(of)} />
    </p>
  );
}

interface FileProps {
  label: string;
  testId: string;
  multiple?: boolean;
  onChoose(files: File[]): void;
}

/** The browser's own button speaks the browser's language, and not the page's. */
export function FileButton({ label, testId, multiple, onChoose }: FileProps) {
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

/** Takes an assignment that was made earlier, from its link or its file. */
export function AssignmentOpener({ onOpen }: { onOpen(assignment: Assignment): void }) {
  const link = useSignal("");
  const reason = useSignal<Sentence | undefined>(undefined);

  async function open(task: () => Promise<OpenedAssignment>) {
    const opened = await attempt(task);
    reason.value = opened.reason;
    if (opened.value) onOpen(opened.value.assignment);
  }

  return (
    <>
      <div class="line assignment-opener">
        <TextField
          label={t("teach.opener.link")}
          value={link.value}
          onChange={(typed) => {
            link.value = typed;
          }}
        />
        <button type="button" onClick={() => open(() => openLink(link.value))}>
          {t("teach.opener.open")}
        </button>
        <FileButton
          label={t("teach.opener.file")}
          testId="assignment-file"
          onChoose={([file]) => file && open(async () => openText(await readable(file).text()))}
        />
      </div>
      <Reason of={reason.value} />
    </>
  );
}

/** The instructor's own words, which may be in another language than the page. */
export function Instructions({ text }: { text: string }) {
  if (!text) return null;
  return (
    <p class="instructions" dir="auto">
      {text}
    </p>
  );
}
