"""The lesson format gives the same result however it is typed, or says what is wrong and where."""

import pytest

from wholeturn import UnreadableHistory
from wholeturn._text.reading import read, read_number

CLEAN = "budget 10000\nuser 1200 task\nassistant 300 tool_use\nuser 4000 tool_result\n"
ROWS = CLEAN.partition("\n")[2]
HISTORY = [("user", 1200, "task"), ("assistant", 300, "tool_use"), ("user", 4000, "tool_result")]
PERSIAN = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")
ARABIC = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


def rows(template):
    return "".join(template.format(*message, index=index) + "\n" for index, message in enumerate(HISTORY))


SPELLINGS = {
    "clean": CLEAN,
    "no final line break": CLEAN.strip(),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + CLEAN,
    "blank lines": "\n \n" + CLEAN.replace("\n", "\n\n\t\n"),
    "indented": "    " + CLEAN.replace("\n", "  \n    "),
    "tabs": CLEAN.replace(" ", "\t"),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "capitals": CLEAN.upper(),
    "title case": CLEAN.title(),
    "fence": f"```\n{CLEAN}```",
    "named fence": f"~~~ text\r\n{CLEAN}~~~\r\n",
    "prose around a fence": f"Here's my run [1]:\n\n```text\n{CLEAN}```\n\nThe user has 3 questions.",
    "budget outside the fence": f"budget 10000\n```\n{ROWS}```",
    "only the closing fence": f"{CLEAN}```\n",
    "only the opening fence": f"```\n{CLEAN}",
    "another block beside it": f"```sh\nwholeturn trim\n```\n```\n{CLEAN}```",
    "comments": '# my run, like [{"a": 1}]\n' + CLEAN.replace("\n", " # budget 5\n#\n"),
    "title": "Lesson 3: trimming to a budget of 10,000\n=====\n" + CLEAN,
    "short titles": "Task 2\nBudget trimming example\n[draft]\n2026-12-25\nدرس ۳\n" + CLEAN,
    "header": "budget 10000\nrole tokens kind\n" + ROWS,
    "header first": "Role,Tokens,Kind\n" + CLEAN,
    "other column order": "budget 10000\nkind,role,tokens\n" + rows('{2},{0},"{1:,}"'),
    "more columns": "budget 10000\nrole,turn,tokens,kind,note\n" + rows('{0},{index},{1},{2},"a, b"'),
    "a note after each": "budget 10000\nrole tokens kind note\n" + rows("{0} {1} {2} as it was"),
    "a title that names the columns": "Each line: role tokens kind\nbudget 10000\n" + rows("{0} {1:,} {2}"),
    "header repeated": CLEAN.replace("assistant", "role tokens kind\nassistant"),
    "commas": CLEAN.replace(" ", ","),
    "commas and spaces": CLEAN.replace(" ", ", "),
    "commas inside and between": "budget,10,000\n" + rows("{0},{1:,},{2}"),
    "semicolons": CLEAN.replace(" ", ";"),
    "Persian commas": CLEAN.replace(" ", "، "),
    "spreadsheet": "sep=;\nbudget;10 000;\n;;\n" + rows('"{0}";"{1:,}";"{2}";'),
    "floats from a data frame": "budget 10000\n,role,tokens,kind\n" + rows("{index},{0},{1}.0,{2}"),
    "table": "budget 10000\n| role | tokens | kind |\n|:--|--:|---|\n" + rows("| {0} | {1:,} | `{2}` |"),
    "bullets": "- **budget** 10000\n" + rows("- {0}: {1} tokens, {2}"),
    "numbered": "budget 10000\n" + rows("{index}. {0} {1} {2}"),
    "quoted": "> " + CLEAN.replace("\n", "\n> "),
    "kinds in two words": CLEAN.replace("_", " "),
    "kinds with hyphens": CLEAN.replace("_", "-"),
    "kinds escaped for Markdown": CLEAN.replace("_", "\\_"),
    "budget last": ROWS + "budget 10000",
    "Persian digits": CLEAN.translate(PERSIAN),
    "Arabic digits": CLEAN.translate(ARABIC),
    "Persian groups": ("بودجه: 10٬000\n" + rows("{0} {1:,} {2}").replace(",", "٬")).translate(PERSIAN),
    "direction marks": "\u202b" + CLEAN.replace(" ", "\u200f \u2066").replace("00", "0\u200e0"),
    "JSON triples": "budget 10000\n[" + rows('["{0}", {1}, "{2}"],').rstrip(",\n") + "]",
    "Python tuples": "budget = 10_000\nmessages = [\n" + rows("('{0}', {1:_}, '{2}'),") + "]",
    "printed named tuples": "budget 10000\n[" + rows("Message(role='{0}', tokens={1}, kind='{2}'),") + "]",
    "object": '{"budget": 10000, "messages": [' + rows('{{"role":"{0}","tokens":{1},"kind":"{2}"}},') + "]}",
    **{
        line: f"{line}\n{ROWS}"
        for line in ("budget: 10000", "budget=10,000", "Budget 10_000", "token budget: 10k tokens")
    },
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_gives_the_same_result(text):
    reading = read(text)
    assert (reading.history, reading.budget) == (HISTORY, 10000)


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_the_budget_can_be_rewritten_in_place(text):
    start, end = read(text).budget_span
    assert read_number(text[start:end]) == 10000
    rewritten = read(text[:start] + "777" + text[end:])
    assert (rewritten.history, rewritten.budget) == (HISTORY, 777)


def test_the_budget_is_optional_and_fields_have_names():
    reading = read("USER 5 Task")
    assert (reading.budget, reading.budget_span) == (None, None)
    assert reading.history[0]._asdict() == {"role": "user", "tokens": 5, "kind": "task"}


def test_a_broken_structure_is_still_read():
    assert read("assistant 1 tool_result\nuser 0 tool_use").history == [
        ("assistant", 1, "tool_result"),
        ("user", 0, "tool_use"),
    ]


@pytest.mark.parametrize(
    ("text", "cause", "line", "column"),
    [
        ("", "empty", 1, 1),
        ("\ufeff \r\n", "empty", 1, 1),
        ("```\n```", "empty", 1, 1),
        ("budget 10000\n# nothing", "no-messages", 1, 1),
        ("Hello there", "no-messages", 1, 1),
        ("user 1.200 task", "ambiguous-count", 1, 6),
        ("\ufeffuser \u200f۱٫۲۰۰ task", "ambiguous-count", 1, 7),
        ("user 300 400 task", "ambiguous-count", 1, 6),
        ("budget 10.000\nuser 1 task", "ambiguous-count", 1, 8),
        ("user 1 task\r\n\r\nassistant -3 text", "negative", 3, 11),
        ("user 1 task\rassistant 2.5 text", "fraction", 2, 11),
        ("user 12,00 task", "not-a-count", 1, 6),
        ("user many task", "not-a-count", 1, 6),
        ("user " + "9" * 500 + " task", "count-too-large", 1, 6),
        ("budget\nuser 1 task", "no-count", 1, 7),
        ("budget lots\nuser 1 task", "not-a-count", 1, 8),
        ("user 1 task\nassistant 3 tool_call", "kind", 2, 13),
        ("user 1 task\nbot 3 text", "role", 2, 1),
        ("budget 1\nuser 1 task\nbudget 1", "two-budgets", 3, 8),
        ("budget 1\n```\nbudget 2\nuser 1 task\n```", "two-budgets", 3, 8),
        ("user 1 task\n  assistant 3", "fields", 2, 3),
        ("kind,role,tokens\ntask,user,1,200", "fields", 2, 1),
        ("role,kind,tokens,note\nuser,task,1,200,hi", "ambiguous-count", 2, 11),
        ("role kind tokens note\nuser task 1 200 hi", "ambiguous-count", 2, 11),
        ("role,kind,cost,tokens,note\nuser,task,1,200,500,hi", "ambiguous-count", 2, 11),
        ("system 500 system prompt\nuser 1 task", "first-line", 1, 1),
        ("kind,role,tokens\ntask,user,-1", "negative", 2, 11),
        ("user 1 task extra", "fields", 1, 1),
        ("user 1 task\nand so on", "fields", 2, 1),
        ("user 1 task assistant 2 text", "fields", 1, 1),
        ("```\nuser 1 task\n```\nassistant 2 text", "several-histories", 4, 1),
        ('[["user", 1, "task"],\n ["user", -1, "text"]]', "negative", 2, 2),
        ('[["user", 1, "task"],\n ["user", true, "text"]]', "not-a-count", 2, 2),
        ('[{"role": "user", "tokens": 1}]', "fields", 1, 2),
        (CLEAN.encode("utf-16").decode("latin-1"), "binary", 1, 1),
        (CLEAN.encode(), "not-text", 1, 1),
    ],
)
def test_a_fault_is_named_and_placed(text, cause, line, column):
    with pytest.raises(UnreadableHistory) as caught:
        read(text)
    error = caught.value
    assert (error._cause.key, error.line, error.column) == (f"unreadable.{cause}", line, column)


@pytest.mark.parametrize(
    "first",
    [
        *("usr 1200 task", "usr 1200 tsk", "system 500 text", "system 500 prompt", "user1200 task"),
        *("user task", "user 1200", "1200 task", "user task 1200", "uesr 1200", "کاربر ۱۲۰۰ task"),
        *("budgt 10000", "buget: 10k", "limit 10,000", "max_tokens=10000", "10000", "budget10000x"),
        *("The budget is 10000", "My budget for this run: 8k"),
    ],
)
def test_a_mistyped_first_line_does_not_pass_for_a_title(first):
    with pytest.raises(UnreadableHistory) as caught:
        read(f"{first}\nassistant 300 tool_use")
    assert caught.value.line == 1


@pytest.mark.parametrize(
    "typed",
    [
        *("1200000", " 1,200,000\n", "1_200_000", "1.200.000", "1 200 000", "1\u202f200\u202f000"),
        *("1'200'000", "12,00,000", "1200k", "1200 K", "1.2M", "1,2m", "1.2e6", "1.2E+06", "1200000.00"),
        *("+1200000", "1200000 tokens", "۱٬۲۰۰٬۰۰۰", "۱،۲۰۰،۰۰۰", "١٢٠٠٠٠٠", "۱٫۲ میلیون", "\u200f۱۲۰۰ هزار"),
    ],
)
def test_numbers_as_people_type_them(typed):
    assert read_number(typed) == 1_200_000


@pytest.mark.parametrize(
    "typed",
    ["", "1.200", "1.200k", "1,20", "0,200", "1,2000", "−5", "1.5", "1e99", "nan", "0x10", "²", "1/2"],
)
def test_a_doubtful_number_is_refused(typed):
    with pytest.raises(UnreadableHistory):
        read_number(typed)


def test_control_characters_are_not_echoed():
    with pytest.raises(UnreadableHistory, match=r"`\\x1b\[2J` is not a kind"):
        read("user 1 \x1b[2J")


@pytest.mark.parametrize(
    "first",
    [
        *(
            "usr 500 tokens task",
            "1. asistant 300 tool use",
            "me 500 tool result",
            "system: 500 be brief now",
        ),
        *("کاربر ۵۰۰ کار", "سیستم ۵۰۰ پرامپت سیستم", "بودحه ۵۰۰۰", "سقف ۵ هزار", "the budgte is 5000 tokens"),
    ],
)
def test_a_slip_in_other_words_does_not_pass_for_a_title_either(first):
    with pytest.raises(UnreadableHistory, match="line 1,"):
        read(f"{first}\nuser 1 task")


def test_every_title_is_named_by_its_line():
    titles = ["Week 3 example", "CS 101 homework", "A 200k token window", "تمرین ۲ برای هفتهٔ بعد"]
    reading = read("# A comment\r\n" + "\r\n\r\n".join(titles) + "\n---\nbudget 5\nuser 1 task")
    assert reading.history == [("user", 1, "task")]
    assert [tuple(said.values.values()) for said in reading.notices] == list(
        zip((2, 4, 6, 8), titles, strict=True)
    )


def test_under_a_header_a_cell_may_hold_a_hash_or_a_comma():
    rows = ["#42 fix,user,1,task", "# a comment,user,9,text", "see #7,assistant,2,text", "#later"]
    assert read("\n".join(["note,role,tokens,kind", *rows])).history == [
        ("user", 1, "task"),
        ("assistant", 2, "text"),
    ]
    assert read("role,kind,tokens,note\nuser,task,12,hi, 300,400").history == [("user", 12, "task")]


@pytest.mark.parametrize("history", ["```\nuser 1 task\n```", '[["user", 1, "task"]]'])
def test_a_slip_in_the_prose_around_a_history_is_named(history):
    reading = read(f"Here is run 3 from today\nbudgt 5000\n{history}")
    assert [said.values for said in reading.notices] == [{"line": 2, "found": "budgt 5000"}]
