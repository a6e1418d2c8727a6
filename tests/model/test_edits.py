"""Applying edits."""

import copy

import pytest

from wholeturn._model.edits import apply, drop, insert, replace


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([], "abc"),
        ([drop((0,)), replace((1,), "B"), insert((2,), "x")], "Bxc"),
        ([insert((3,), "x"), insert((3,), "y")], "abcxy"),
        ([drop((1,)), insert((1,), "x")], "axc"),
        ([drop((1,)), replace((1,), "B"), drop((1,))], "ac"),
    ],
)
def test_every_path_is_a_place_in_the_original(edits, expected):
    assert apply(list("abc"), edits) == list(expected)
    assert apply(tuple("abc"), edits) == tuple(expected)


def test_an_outer_edit_wins_over_one_inside_it():
    inner = replace((0, "a"), 2)
    assert apply([{"a": 1}], [replace((0,), "new"), inner]) == ["new"]
    assert apply([{"a": 1}], [inner, drop((0,))]) == []


def test_only_what_is_on_the_way_to_an_edit_is_copied():
    body = {"tools": [{}], "messages": [{"content": [{"n": 1}, {"n": 2}]}, {"content": []}]}
    before = copy.deepcopy(body)
    edited = apply(body, [drop(("messages", 0, "content", 0)), replace(("model",), "m")])
    assert body == before
    assert edited == {"tools": [{}], "messages": [{"content": [{"n": 2}]}, {"content": []}], "model": "m"}
    assert edited["tools"] is body["tools"]
    assert edited["messages"][1] is body["messages"][1]
    assert edited["messages"][0]["content"][0] is body["messages"][0]["content"][1]
