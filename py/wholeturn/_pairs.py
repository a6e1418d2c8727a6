"""Which result answers which call.

Pairs are made by position. Real runs use an id again in a later turn, so a result belongs to the
nearest earlier reply that made a call with its id.
"""

from collections import deque
from typing import NamedTuple

from ._history import History, Part


class Pairing(NamedTuple):
    pairs: list[tuple[Part, Part]]
    unanswered: list[Part]
    orphans: list[Part]
    duplicates: list[Part]  # Further results for a call that has one.


_Key = tuple[bool, bool, str]  # Run by the server? Matched by name? The id or the name.


def pair_up(history: History) -> Pairing:
    calls: list[Part] = []
    answers: dict[int, Part] = {}
    waiting: dict[_Key, tuple[int, deque[int]]] = {}  # The reply, and its calls by position in `calls`.
    strays: list[tuple[_Key, Part]] = []
    duplicates: list[Part] = []
    by_name = history.format.pairs_by_name
    reply = -1

    def claim(key: _Key, result: Part) -> bool:
        made_in, queue = waiting.get(key) or (-1, deque())
        while queue and queue[0] in answers:
            queue.popleft()
        # A name is weak evidence: it holds only within the latest reply, and only where an id is missing.
        if not queue or (key[1] and (made_in != reply or (result.id and calls[queue[0]].id))):
            return False
        answers[queue.popleft()] = result
        return True

    previous = ""
    for index, (role, parts) in enumerate(zip(history.roles, history.parts, strict=True)):
        if role == "assistant" and not (previous == role and history.format.merges_replies):
            reply = index
        previous = role
        for part in parts:
            kind = part.kind
            if kind == "call" or kind == "server_call":
                server = kind == "server_call"
                keys = [(server, False, part.id)]
                if by_name:
                    keys.append((server, True, part.name))
                for key in keys:
                    if key not in waiting or waiting[key][0] != reply:
                        waiting[key] = (reply, deque())
                    waiting[key][1].append(len(calls))
                calls.append(part)
            elif kind == "result" or kind == "server_result":
                server = kind == "server_result"
                named = (server, True, part.name)
                key = named if part.name and not part.id else (server, False, part.id)
                if claim(key, part) or (part.name and claim(named, part)):
                    continue
                if key in waiting and waiting[key][0] == reply:
                    duplicates.append(part)
                else:
                    strays.append((key, part))

    orphans = []
    for key, part in strays:
        # A result that stands ahead of its call is out of place, not lost.
        ahead = part.id and part.kind == "result" and key in waiting and waiting[key][0] >= part.at
        if not (ahead and claim(key, part)):
            orphans.append(part)
    return Pairing(
        [(call, answers[position]) for position, call in enumerate(calls) if position in answers],
        [call for position, call in enumerate(calls) if position not in answers],
        orphans,
        duplicates,
    )
