/** An assignment as the student sees it: one part at a time, under a list that shows their progress. */
import "virtual:words/teach";
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { PythonStatus } from "../../playground/PythonStatus";
import { useDerived } from "../../state/derived";
import { number, t } from "../../ui/i18n";
import { numberedTitle, openPacked } from "../assignment";
import { attempt } from "../calls";
import { Reason } from "../controls";
import { Finish } from "./Finish";
import { Homework } from "./Homework";
import { PartView } from "./PartView";
import { useProgress } from "./progress";
import { Start } from "./Start";
import "../teach.css";

export function Solving({ packed }: { packed: string }) {
  const { value: opened, isCurrent } = useDerived([packed], () =>
    attempt(async () => new Homework(await openPacked(packed))),
  );
  return (
    <div class="teach stack">
      {!isCurrent && <p>{t("teach.solve.opening")}</p>}
      {isCurrent && <Reason of={opened?.reason} />}
      {isCurrent && opened?.value && <Pages key={packed} work={opened.value} />}
      <PythonStatus />
    </div>
  );
}

function Pages({ work }: { work: Homework }) {
  const { title, parts } = work.assignment;
  const kept = work.stored.work.value;
  const progress = useProgress(work);
  // Each tab has a page of its own. The stored one is only where the next visit starts.
  const chosen = useSignal(kept.page);
  const page = kept.identity ? chosen.value : 0;
  const last = parts.length + 1;
  const part = parts[page - 1];

  const body = useRef<HTMLDivElement>(null);
  const hasTurned = useRef(false);
  function turnTo(page: number) {
    hasTurned.current = true;
    chosen.value = page;
    work.stored.update({ page });
  }
  useLayoutEffect(() => {
    if (!hasTurned.current) return;
    body.current?.focus({ preventScroll: true });
    body.current?.previousElementSibling?.scrollIntoView({ block: "nearest" });
  }, [page]);

  const tab = (to: number, text: string, label = text, status?: string) => (
    <button
      key={to}
      type="button"
      aria-label={label}
      title={label}
      aria-current={to === page && "step"}
      data-status={status}
      disabled={to > 0 && !kept.identity}
      onClick={() => turnTo(to)}
    >
      {text}
    </button>
  );
  const done = progress.statuses.filter((status) => status === "done").length;
  return (
    <>
      <h2 class="assignment-title">
        <bdi>{title}</bdi>
      </h2>
      <nav class="line assignment-pages" aria-label={t("teach.solve.pages")}>
        {tab(0, t("teach.solve.start"))}
        {parts.map((part, position) => {
          const status = progress.statuses[position];
          const label = `${numberedTitle(part, position)}: ${t(`teach.solve.status.${status}`)}`;
          return tab(position + 1, number(position + 1), label, status);
        })}
        {tab(last, t("teach.solve.hand-in"))}
        <span class="hint" data-testid="assignment-progress">
          {t("teach.solve.progress", { done, all: parts.length })}
        </span>
      </nav>
      <div ref={body} class="stack assignment-page" tabIndex={-1}>
        {page === 0 && <Start work={work} onStart={() => turnTo(1)} />}
        {part && (
          <PartView
            key={`${page}/${kept.identity}`}
            work={work}
            part={part}
            position={page - 1}
            earned={progress.points[page - 1]}
          />
        )}
        {page === last && (
          <Finish work={work} progress={progress} onOpen={(position) => turnTo(position + 1)} />
        )}
      </div>
      {part && (
        <p class="line assignment-next">
          <button type="button" onClick={() => turnTo(page + 1)}>
            {page + 1 === last ? t("teach.solve.to-hand-in") : t("teach.solve.next")}
          </button>
        </p>
      )}
      {!work.stored.saving.value && <p class="notice error">{t("teach.solve.not-saved")}</p>}
    </>
  );
}
