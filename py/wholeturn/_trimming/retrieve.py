"""Bringing back the old turns that matter most to the newest one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from wholeturn._model.history import History
from wholeturn._model.steps import Steps, ask

if TYPE_CHECKING:
    from .plan import Plan

_MAX_QUERY_TERMS = 200  # A query's time grows with its terms, and a newest turn can be a whole file.


def recall(plan: Plan, room: int) -> Steps[Plan]:
    """Spend retrieval's share on the best dropped turns, and give what is left back to recent ones."""
    ladder = plan.ladder
    if ladder.scores is None:
        query = _text(ladder.history, ladder.turns.span(ladder.turns.total - 1))
        documents = [_text(ladder.history, ladder.members(turn)) for turn in ladder.droppable]
        ladder.scores = [float(score) for score in (yield from ask("rank", query, documents))]
        if len(ladder.scores) != len(documents):
            raise ValueError(f"rank must return one score for each of the {len(documents)} turns")
    scores, weights = ladder.scores, ladder.weights

    level, chosen, spent = plan.level, set[int](), 0
    share = min(ladder.options.retrieve or 0, room - plan.tokens)
    must_go = bool(ladder.old_notes)  # An earlier note has gone, and only a dropped turn brings a new one.
    drops = ladder.drops_at(level)
    for position in sorted(range(drops), key=lambda position: (-scores[position], -position)):
        if scores[position] > 0 and spent + weights[position] <= share and len(chosen) + must_go < drops:
            chosen.add(position)
            spent += weights[position]

    while ladder.options.target is None and (last := ladder.drops_at(level) - 1) >= ladder.forced:
        still_recalled = spent - weights[last] * (last in chosen)
        if (
            ladder.totals[level - 1] + still_recalled > room
            or len(chosen) - (last in chosen) + must_go > last
        ):
            break
        level, spent = level - 1, still_recalled
        chosen.discard(last)
    recalled = frozenset(ladder.droppable[position] for position in chosen)
    return plan._replace(level=level, tokens=ladder.totals[level] + spent, recalled=recalled)


def _text(history: History, indices: Iterable[int]) -> str:
    parts = (part for part in history.parts_in(indices) if part.kind != "thinking")
    return "\n".join(f"{part.name} {part.text}" if part.kind == "call" else part.text for part in parts)


def bm25(query: str, documents: Sequence[str]) -> list[float]:
    """Score documents with SQLite's FTS5. One that shares no word with the query scores 0."""
    import sqlite3

    terms = list(dict.fromkeys(re.findall(r"\w+", query.lower())))
    if len(terms) > _MAX_QUERY_TERMS:
        # What was asked tends to be at the start or the very end.
        terms = terms[: _MAX_QUERY_TERMS // 2] + terms[-_MAX_QUERY_TERMS // 2 :]
    scores = [0.0] * len(documents)
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("create virtual table turns using fts5(text, content='', tokenize='porter unicode61')")
        # A lone surrogate, which JSON allows, has no UTF-8 form.
        rows = ((row, document.encode(errors="replace")) for row, document in enumerate(documents))
        index.executemany("insert into turns(rowid, text) values (?, cast(? as text))", rows)
        match = " OR ".join(f'"{term}"' for term in terms) or '""'
        for row, score in index.execute("select rowid, bm25(turns) from turns where turns match ?", (match,)):
            scores[row] = -score
    return scores
