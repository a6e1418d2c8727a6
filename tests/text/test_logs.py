"""The logs of pi and Codex CLI, and what holds for every agent's log: damage, the model and the usage."""

import json

import pytest

from tests.logs import LOGS, codex, lines_of, pi
from wholeturn import UnreadableHistory, load
from wholeturn._checking.check import violations
from wholeturn._checking.repair import repair_view
from wholeturn._counting.meter import Meter
from wholeturn._model.turns import is_typed, latest_typed
from wholeturn._text.reading import read


def texts(history):
    return ["+".join(part.text for part in parts) for parts in history.parts]


@pytest.mark.parametrize("program", LOGS)
def test_a_finished_run_is_sound_and_has_its_model_and_usage(program):
    history = read(LOGS[program]).view()
    assert (history.log.program, violations(history)) == (program, [])
    assert history.model in ("claude-opus-4-6", "gpt-5")
    assert [usage.total for usage in history.log.usage.values()] == [9_000, 9_700]
    assert [usage.cache_read for usage in history.log.usage.values()] == [0, 8_000]
    assert all(history.roles[index] == "assistant" for index in history.log.usage)


@pytest.mark.parametrize("program", LOGS)
def test_what_the_log_leaves_out_is_a_fixed_part(program):
    history = read(LOGS[program]).view()
    meter = Meter.offline(history)
    for length, usage in history.log.usage.items():
        assert meter.fixed + sum(meter.costs[:length]) == pytest.approx(usage.total, abs=2)
    assert 8_900 < meter.unlogged <= meter.fixed < 9_000
    assert Meter.offline(history, 20_000).total == 20_000


def test_a_log_that_reports_less_than_the_estimate_has_no_fixed_part():
    history = read(lines_of(pi.HEADER, pi.user("word " * 500), pi.reply("Hi", tokens=100))).view()
    meter = Meter.offline(history)
    assert (meter.fixed, meter.unlogged, meter.costs[0]) == (0, 0, 100)


def test_repairing_a_log_adds_nothing_behind_its_last_answer():
    history = read(lines_of(pi.HEADER, pi.user("Go"), pi.call("a"), pi.user("Stop"), pi.reply("Yes"))).view()
    repaired = repair_view(history)
    assert (len(repaired.history), [edit.reason for edit in repaired.edits]) == (4, ["unanswered-call"])


@pytest.mark.parametrize("program", LOGS)
@pytest.mark.parametrize(
    "damage", ['{"type": "assistant", "messag', '{"a": [', "\0" * 200, 'ext": "x"}]}}', "[" * 300]
)
def test_a_damaged_line_is_left_out_and_named(program, damage):
    lines = LOGS[program].splitlines()
    for place in (0, 2, len(lines))[damage.startswith("\0") :]:  # A text that opens with zeros is binary.
        reading = read("\r\n".join([*lines[:place], damage, *lines[place:]]))
        assert reading.history == read(LOGS[program]).history
        assert [(said.key, said.values) for said in reading.notices] == [
            ("notice.damaged", {"line": place + 1})
        ]


def test_a_line_of_the_wrong_shape_is_damaged_too_and_load_warns():
    text = lines_of(pi.HEADER, pi.user("Go"), {"type": "message", "message": None}, pi.reply("Hi"))
    with pytest.warns(UserWarning, match="Line 3 of the log"):
        assert len(load(text)) == 2


def test_many_damaged_lines_are_counted():
    reading = read(lines_of(pi.HEADER, *[pi.user("Go")] * 40) + "{torn\n" * 30)
    assert (len(reading.notices), reading.notices[-1].values) == (11, {"count": 30})


def test_a_torn_list_of_plain_messages_is_still_refused():
    with pytest.raises(UnreadableHistory, match="cut off"):
        read('{"role": "user", "content": "Go"}\n{"role": "assis')


@pytest.mark.parametrize(
    ("line", "program"),
    [
        ({"role": "user", "message": {"content": [{"type": "text", "text": "Go"}]}}, "Cursor"),
        ({"type": "user", "parentUuid": None, "message": {"role": "user", "parts": []}}, "Qwen Code"),
        ({"sessionId": "s", "messageId": 0, "type": "user", "message": "Go"}, "Gemini CLI"),
    ],
)
def test_another_agents_log_is_refused_by_its_name(line, program):
    with pytest.raises(UnreadableHistory, match=f"a log of {program}"):
        read(lines_of(line, line))


def test_pi_leaves_out_aborted_replies_and_gathers_results():
    aborted = pi.reply("Half a", stopReason="aborted")
    lines = [pi.user("Go"), aborted, pi.user("Again"), pi.call("a|1", "b"), pi.result("a|1"), pi.result("b")]
    history = read(lines_of(pi.HEADER, *lines)).view()
    assert (texts(history), violations(history)) == (["Go+Again", "{}+{}", "ok+ok"], [])


def test_pi_follows_the_live_branch_and_its_compaction():
    compaction = {"type": "compaction", "summary": "So far", "firstKeptEntryId": "6"}
    entries = [pi.user("Go"), pi.reply("A"), pi.user("Dead"), pi.reply("End"), pi.user("Live"), pi.reply("B")]
    entries += [compaction, pi.user("More"), pi.reply("C")]
    parents = [None, "1", "2", "3", "2", "5", "6", "7", "8"]
    linked = [{**entry, "id": str(n + 1), "parentId": parents[n]} for n, entry in enumerate(entries)]
    reading = read(lines_of(pi.HEADER, *linked))
    live, run = reading.view(), reading.whole_run()
    assert (texts(live), list(live.log.usage)) == (["So far", "B", "More", "C"], [3])
    assert texts(run) == ["Go", "A", "Live", "B", "More", "C"]
    assert (list(run.log.usage), run.log.compactions) == ([1, 3, 5], [4])


def test_codex_context_is_neither_the_task_nor_the_current_request():
    aborted = codex.user("<turn_aborted>The user interrupted.</turn_aborted>")
    history = read(LOGS["Codex CLI"] + lines_of(aborted)).view()
    assert (is_typed(history, 0), latest_typed(history)) == (False, 1)
    typed_behind = codex.user("<environment_context>x</environment_context> Why?")
    assert latest_typed(read(lines_of(typed_behind)).view()) == 0


def test_codex_compacts_and_rolls_back():
    compacted = {"type": "compacted", "payload": {"replacement_history": [codex.user("So far")["payload"]]}}
    rollback = {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}}
    lines = [codex.user("Go"), codex.reply("A"), codex.count(100), compacted]
    lines += [codex.user("Oops"), codex.reply("B"), codex.count(200), rollback]
    lines += [codex.user("More"), codex.count(300), codex.reply("C"), codex.count(300)]
    reading = read(lines_of(*lines))
    live, run = reading.view(), reading.whole_run()
    assert (texts(live), live.log.prompt_sizes()) == (["So far", "More", "C"], [(2, 300)])
    assert (texts(run), run.log.prompt_sizes(), run.log.compactions) == (
        ["Go", "A", "More", "C"],
        [(1, 100)],
        [2],
    )


@pytest.mark.parametrize("program", LOGS)
def test_any_value_in_any_field_is_read_or_refused(program):
    def variants(value):
        yield from (None, 5, "x", [[]], {"type": []})
        if isinstance(value, dict):
            yield from ({**value, key: changed} for key in value for changed in variants(value[key]))
        elif isinstance(value, list) and value:
            yield from ([changed, *value[1:]] for changed in variants(value[0]))

    lines = list(map(json.loads, LOGS[program].splitlines()))
    read_whole = 0
    for index, line in enumerate(lines):
        for changed in variants(line):
            try:
                reading = read(lines_of(*lines[:index], changed, *lines[index + 1 :]))
                read_whole += Meter.offline(reading.view()).total == Meter.offline(reading.whole_run()).total
            except UnreadableHistory:
                continue
    assert read_whole > 100


@pytest.mark.parametrize("program", LOGS)
def test_a_message_under_an_unknown_type_is_not_taken_for_bookkeeping(program):
    lines = list(map(json.loads, LOGS[program].splitlines()))
    number = next(number for number, line in enumerate(lines, 1) if '"role": "user"' in json.dumps(line))
    lines[number - 1]["type"] = "next_year"
    assert [said.values for said in read(lines_of(*lines)).notices] == [{"line": number}]
