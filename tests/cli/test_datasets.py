"""`check` on many files, a folder, or a file of many requests."""

import json

import pytest

from tests.logs import LOGS, lines_of
from wholeturn._cli import datasets, streams

USER = {"role": "user", "content": "Hi"}
SOUND = {"model": "gpt-5", "messages": [USER]}
BROKEN = {"model": "gpt-5", "messages": [USER, {"role": "tool", "tool_call_id": "a", "content": "ok"}]}
ORPHAN = "message 1: error [orphan-result] This tool result has no call in the turn before it. (a)"


def test_each_line_is_a_request_and_a_damaged_one_does_not_stop_the_rest(run):
    text = (
        "\ufeff"
        + lines_of(SOUND)
        + "\r\n"
        + lines_of({"body": BROKEN})
        + '{"messages": [\n'
        + lines_of([USER])
    )
    status, out, _ = run(text, "check")
    first, second, total = out.splitlines()
    assert (status, first) == (2, f"standard input:3: {ORPHAN}")
    assert second.startswith("standard input:4: unreadable: column 15: The text ends here")
    assert total == "3 histories checked: 1 error; 1 unreadable"
    assert run("{torn\n" + lines_of(SOUND, SOUND), "check").out.endswith("no known problems; 1 unreadable\n")


@pytest.mark.parametrize(
    "text",
    [lines_of(USER, USER), lines_of(SOUND) + "\n\n", f"[\n{lines_of(SOUND)}]", lines_of(SOUND) + "# Mine"],
)
def test_one_history_on_several_lines_is_no_dataset(run, text):
    assert run(text, "check")[:2] == (0, "no known problems\n")


@pytest.mark.parametrize(
    "around",
    [
        "```json\n%s```\n",
        "// Mine\n%s",
        "# Mine\n%s",
        "budget 100\n%s",
        "It was refused:\n%s",
        "[Monday](notes.md)\n```\n%s```",
    ],
)
def test_one_request_with_other_lines_around_it_is_no_dataset(run, around):
    assert run(around % lines_of(BROKEN), "check")[:2] == (1, f"{ORPHAN}\n1 error\n")


@pytest.mark.parametrize("damaged", range(3))
def test_any_of_the_first_lines_may_be_the_damaged_one(run, damaged):
    lines = [lines_of(SOUND)] * 2
    lines.insert(damaged, "torn\n")
    assert run("".join(lines), "check").out.endswith("2 histories checked: no known problems; 1 unreadable\n")


@pytest.mark.parametrize(
    "spell",
    [
        json.dumps,
        repr,
        lambda requests: "\ufeff" + json.dumps(requests, indent=2).replace("\n", "\r\n"),
        lambda requests: "[\n" + ",\n".join(map(json.dumps, requests)) + ",\n]",
        lambda requests: "\n".join(json.dumps(request, indent=2) for request in requests),
        lambda requests: json.dumps({"data": requests}),
    ],
)
def test_each_item_of_a_list_is_a_request_and_a_damaged_one_does_not_stop_the_rest(run, spell):
    text = spell([SOUND, {"no": 1}, {"body": BROKEN}, [USER]])
    status, out, _ = run(text, "check")
    unreadable, finding, total = out.splitlines()
    assert unreadable.startswith("standard input[1]: unreadable: No list of messages was found.")
    assert (status, finding) == (2, f"standard input[2]: {ORPHAN}")
    assert total == "3 histories checked: 1 error; 1 unreadable"
    histories = json.loads(run(text, "check", "--json").out)["histories"]
    assert [(entry["line"], entry["item"]) for entry in histories] == [(None, n) for n in range(4)]


def test_a_list_that_is_cut_off_is_refused_and_not_checked_in_part(run):
    status, out, err = run(json.dumps([SOUND] * 3)[:-9], "check")
    assert (status, out, "It may be cut off" in err) == (2, "", True)


def test_a_folder_is_searched_in_order_at_any_depth(run, tmp_path):
    for name, text in {
        "runs/b.json": json.dumps(BROKEN),
        "runs/a.jsonl": LOGS["pi"] + "{torn",
        "runs/old/c.JSON": "[1, 2]",
        "runs/README.md": "About",
        "runs/.git/d.json": "[]",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    status, out, err = run("", "check", "runs", "missing.json")
    assert status == 2
    assert [line.replace("\\", "/")[:36] for line in out.splitlines()] == [
        f"runs/b.json: {ORPHAN}"[:36],
        "runs/old/c.JSON: unreadable: line 1,",
        "missing.json: unreadable: No such fi",
        "2 histories checked: 1 error; 2 unre",
    ]
    assert "passed over 1 file" in err
    assert "a.jsonl: Line 6 of the log is damaged" in err


def test_an_empty_folder_does_not_pass(run):
    status, _, err = run("", "check", ".")
    assert (status, "No file here ends in .json" in err) == (2, True)


def test_ignored_findings_do_not_count(run):
    dataset = lines_of(BROKEN, BROKEN)
    assert run(dataset, "check").status == 1
    assert run(dataset, "check", "--ignore", "blank-text,orphan-result") == (
        0,
        "2 histories checked: no known problems\n",
        "",
    )
    assert run(BROKEN, "check", "--ignore", "orphan-result")[:2] == (0, "no known problems\n")
    assert "Try `orphan-result`" in run(dataset, "check", "--ignore", "orphan_results").err


def test_a_program_gets_every_history_as_json(run):
    data = json.loads(run(lines_of(SOUND, BROKEN, {"no": 1}), "check", "--json").out)
    assert [data[key] for key in ("checked", "errors", "warnings", "unreadable")] == [2, 1, 0, 1]
    assert [(entry["line"], "error" in entry) for entry in data["histories"]] == [
        (1, False),
        (2, False),
        (3, True),
    ]


def test_the_limit_on_size_holds_for_each_line(run, monkeypatch):
    for module in (datasets, streams):
        monkeypatch.setattr(module, "MAX_BYTES", 100)
    out = run(lines_of(*[SOUND] * 3, {"messages": [USER] * 9}, SOUND), "check").out
    assert out.startswith("standard input:4: unreadable: column 1: The text is larger")
    assert out.endswith("4 histories checked: no known problems; 1 unreadable\n")
