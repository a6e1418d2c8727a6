"""A format whose messages are objects gets objects back, whatever was edited."""

from dataclasses import asdict, dataclass

from wholeturn._checking.repair import repair_view
from wholeturn._formats.anthropic.format import Anthropic
from wholeturn._model.edits import drop, replace
from wholeturn._model.history import History


@dataclass
class Message:
    role: str
    content: list


class Objects(Anthropic):
    keeps_objects = True

    def as_dicts(self, originals):
        return [asdict(message) for message in originals]

    def from_dict(self, message, original):
        return type(original)(**message)


TEXT, ORPHAN = {"type": "text", "text": "Hello."}, {"type": "tool_result", "tool_use_id": "a"}


def test_an_edit_inside_a_message_makes_a_new_object():
    messages = [Message("user", [TEXT]), Message("assistant", [TEXT]), Message("user", [ORPHAN, TEXT])]
    history = History({"messages": messages}, "messages", messages, Objects(), None)
    edits = [drop((2, "content", 0)), replace((1, "content"), []), drop((1,))]
    for paths in (edits, history.rooted(edits)):
        first, last = history.edited(paths)["messages"]
        assert first is messages[0]
        assert last == Message("user", [TEXT])
    assert history.edited_message(2, edits[:1]) == Message("user", [TEXT])
    assert repair_view(history).history["messages"] == [*messages[:2], Message("user", [TEXT])]
    assert messages[2].content == [ORPHAN, TEXT]
