"""Mending a history with the fixes that the rules attach to their faults.

One fix can uncover another fault (a removed orphan leaves an empty message), so this works in passes.
It remembers where each message came from, and states the outcome as edits to the original.
"""

from typing import Any, NamedTuple

from wholeturn._counting.meter import Meter
from wholeturn._formats import view
from wholeturn._model.edits import Edit, apply, drop, insert, replace
from wholeturn._model.findings import Violation
from wholeturn._model.history import History
from wholeturn._model.result import Result

from .check import violations

_MAX_PASSES = 30  # Chains are a few faults long, whatever the length of the history.
# Each pass mends the first of these stages that has faults, since its fixes may clear or shift later ones.
_STAGES = (
    ("misplaced-compaction", "misplaced-task"),
    ("malformed-content", "wrong-kind", "unsupported-role", "missing-function-name"),
    ("call-from-user",),
    ("bad-call-id", "duplicate-call-id", "duplicate-item-id"),
    ("unanswered-call",),  # Ahead of emptiness, since an emptied message is where the stand-in belongs.
    ("empty-message", "blank-text", "empty-compaction"),
    ("orphan-result", "duplicate-result", "orphan-server-result", "unanswered-server-call"),
    ("misplaced-result", "interrupted-server-call"),
    ("misplaced-system",),
    ("result-not-first",),
    ("undeclared-tool", "unsigned-thinking", "reasoning-without-follower", "too-many-cache-marks"),
    ("content-beside-result", "text-after-result"),
)
_STAGE_OF = {code: position for position, codes in enumerate(_STAGES) for code in codes}
# These may be mere warnings, but repair does not leave one behind that it brought about itself.
_ENDS = {"starts-with-assistant", "ends-on-assistant"}
_CACHE_MARKS = {"too-many-cache-marks", "misplaced-cache-mark"}  # Moving these spoils no thinking.


class _Trace(NamedTuple):
    origin: int | None  # None for a message that a fix put in.
    reasons: tuple[str, ...] = ()


def repair(history: Any, *, format: str | None = None, model: str | None = None) -> Result:
    """Clear a history's errors with as few edits as possible.

    Each edit's reason is the code of the finding that it mends. Errors that no edit can clear are in
    `unmended`. A sound history comes back unchanged.
    """
    return mend(view(history, format, model))


def mend(original: History) -> Result:
    draft = _Draft(original)
    found = violations(original)
    avoided = _ENDS - {fault.code for fault in found}
    for _ in range(_MAX_PASSES):
        fixable = [f for f in found if f.fix and (f.severity == "error" or f.code in avoided)]
        if not fixable:
            break
        stage = min(map(_stage, fixable))
        draft.apply([e._replace(reason=f.code) for f in fixable if _stage(f) == stage for e in f.fix])
        found = violations(draft.history)
    if (first := draft.first_change()) is not None and original.format.binds_thinking(original):
        later = range(first, len(draft.history))
        draft.apply(
            [edit for index in later for edit in original.format.strip_thinking(draft.history, index)]
        )
        found = violations(draft.history)

    edits = draft.edits()
    meter = Meter.offline(draft.history)
    return Result(
        history=original.edited(edits),
        kept=[trace.origin for trace in draft.traces if trace.origin is not None],
        dropped=sorted(draft.dropped),
        tokens=meter.total,
        counted=meter.counted,
        edits=original.rooted(edits),
        unmended=[fault.finding() for fault in found if fault.severity == "error"],
    )


def _stage(fault: Violation) -> int:
    return _STAGE_OF.get(fault.code, len(_STAGES))


class _Draft:
    def __init__(self, original: History) -> None:
        self.original = self.history = original
        self.traces = [_Trace(index) for index in range(len(original))]
        self.dropped: dict[int, str] = {}
        self.body_reasons: dict[str, str] = {}

    def apply(self, edits: list[Edit]) -> None:
        tracing = []
        for edit in edits:
            index = edit.path[0]
            if isinstance(index, str):
                self.body_reasons[index] = edit.reason
            elif len(edit.path) == 1 and edit.action == "insert":
                tracing.append(edit._replace(value=_Trace(None, (edit.reason,))))
            else:
                origin, reasons = self.traces[index]
                self.traces[index] = _Trace(
                    origin, (*reasons, edit.reason) if edit.reason not in reasons else reasons
                )
                if len(edit.path) == 1 and edit.action == "drop":
                    tracing.append(edit)
                    if origin is not None:
                        self.dropped[origin] = self.traces[index].reasons[0]
        self.traces = apply(self.traces, tracing)
        self.history = self.history.reopened(self.history.edited(edits))

    def first_change(self) -> int | None:
        """The first position in the draft that does not continue the original unchanged."""
        if not _CACHE_MARKS.issuperset(self.body_reasons.values()):
            return 0
        same = (
            trace.origin == i and _CACHE_MARKS.issuperset(trace.reasons)
            for i, trace in enumerate(self.traces)
        )
        return next((position for position, unchanged in enumerate(same) if not unchanged), None)

    def edits(self) -> list[Edit]:
        body = self.history.body
        edits = [
            replace((key,), body[key], reason) if key in body else drop((key,), reason)
            for key, reason in self.body_reasons.items()
        ]
        changes = [drop((index,), reason) for index, reason in self.dropped.items()]
        position = 0
        for (origin, reasons), message in zip(self.traces, self.history.originals, strict=True):
            if origin is None:
                changes.append(insert((position,), message, reasons[0]))
                continue
            position = origin + 1
            if reasons:
                changes.append(replace((origin,), message, ", ".join(reasons)))
        return edits + sorted(changes, key=lambda edit: edit.path)
