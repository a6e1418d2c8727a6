"""Every way a solution can fail, by name."""

from collections.abc import Iterable
from typing import NamedTuple

from wholeturn._model.errors import Phrasebook, Sentence

# Causes come before their symptoms. One bug fails many cases in different ways, and the learner is told
# of the way that stands first here: dropping single messages also misses None, but it is a split pair.
PHRASES = Phrasebook(
    "grader",
    {
        "typographic_quote": "Line {line} has the typographic quote `{character}`, which word processors "
        "put in. Type a plain `\"` or `'` in its place.",
        "stray_character": "Line {line} has the character `{character}`, which Python does not read. "
        "Type it again with an English keyboard layout.",
        "syntax_error": "Python cannot read line {line}.",
        "missing_function": "Define a function named `{function}`, with no indentation before its `def`.",
        "wrong_signature": "The function is called as `{function}(messages, {parameter})`, so it must "
        "take those two arguments.",
        "timeout": "The code was still running when its time ran out. Look for a loop whose condition "
        "never changes.",
        "memory": "The code used up its memory. Look for a list or a string that grows without end.",
        "recursion": "A function kept calling itself. Each call must come closer to a case that returns.",
        "input_read": "There is no input to read: the history arrives in the `messages` argument. "
        "Remove `input()` or `sys.stdin`.",
        "exit_called": "The code ended the program. Use `return` in place of `exit()`.",
        "error": "The code raised `{error}`.",
        "messages_for_indices": "Return the positions of the messages, such as `[0, 3, 4]`, not the "
        "messages themselves.",
        "indices_for_messages": "Return the messages themselves, not their positions.",
        "wrong_type": "The answer must be a `list`, but its type is `{type}`.",
        "bad_index": "`{item}` is not an index of this history. Use whole numbers from 0 to {last}.",
        "bad_message": "`{item}` is not one of this history's messages.",
        "task_dropped": "Message 0 is the task. Without it the agent no longer knows what it was asked.",
        "split_pair": "Message {stays} stays but message {goes} goes. They are a tool call and its result, "
        "and the API refuses one without the other.",
        "out_of_order": "List each kept message once, oldest first.",
        "split_turn": "Message {stays} stays but message {goes} goes. A turn of text also stays or goes "
        "whole.",
        "newest_dropped_first": "Message {goes} goes while the older message {stays} stays. Drop from the "
        "oldest end, and leave no gap.",
        "newest_turn_dropped": "The newest turn is what the model must answer next, so it stays.",
        "needless_none": "The function returned `None`, but this history has an answer. Check that every "
        "path ends in the right `return`.",
        "over_budget": "What stays comes to {tokens} tokens, over the budget of {budget}. Count every kept "
        "message, the task too, and go on dropping until it fits.",
        "too_little_dropped": "Message {index} stays, though its whole turn is older than the messages "
        "asked for.",
        "none_missing": "What must stay needs {needed} tokens and the budget is {budget}. Nothing fits, so "
        "return `None`.",
        "too_much_dropped": "Message {index} goes, though its whole turn should stay.",
        "strict_comparison": "A total of exactly {budget} tokens fits a budget of {budget}. Look at the "
        "comparison: only a total above the budget is too much.",
        "input_changed": "The answer is right, but the function changed the list it was given, and the "
        "caller still needs that. Work on a copy.",
    },
)
_RANKS = {name: rank for rank, name in enumerate(PHRASES.templates)}


class Mistake(NamedTuple):
    name: str
    explanation: Sentence
    rows: list[int]  # The messages to point at.

    @classmethod
    def of(cls, name: str, *, rows: Iterable[int] = (), **values: str | int) -> "Mistake":
        return cls(name, PHRASES(name, **values), list(rows))

    @property
    def rank(self) -> int:
        return _RANKS[self.name]
