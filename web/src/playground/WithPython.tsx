import type { ComponentChildren } from "preact";
import { python } from "../engine/client";

/** An embedded example is drawn without Python. A part that needs it waits until the reader asks for it. */
export function WithPython({ label, children }: { label: string; children: ComponentChildren }) {
  if (python.status.value.phase !== "idle") return <>{children}</>;
  return (
    <p>
      <button type="button" onClick={() => python.start()}>
        {label}
      </button>
    </p>
  );
}
