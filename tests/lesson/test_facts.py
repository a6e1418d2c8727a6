"""The lesson's prose says things about its figures. These fail if the package ever stops bearing them out."""

import json
import re
import subprocess
import sys

import pytest

from tests.catalogues import LANGUAGES
from tests.paths import CONTENT, WEB


@pytest.fixture(scope="module")
def everything():
    return json.loads(subprocess.check_output([sys.executable, WEB / "build/lesson/facts.py", *LANGUAGES]))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_figures_show_what_the_prose_says(everything, language):
    figures, numbers = everything[language]["figures"], everything[language]["numbers"]

    fourth = next(moment for moment in figures["run"]["moments"] if moment["request"] == 4)
    assert fourth["sent"] == 7, "the fourth request holds messages 0 to 6"
    assert round(numbers["sentInTwenty"] / numbers["sentInTen"]) == 4
    *fitting, refused = figures["growth"]["requests"]
    assert fitting[-1]["size"] <= figures["growth"]["window"] < refused["size"]

    assert figures["run"]["messages"][numbers["biggest"]]["tool"] == "read_reviews"
    outcomes = figures["cut"]["outcomes"]
    assert outcomes[1 << numbers["biggest"]] == ["unanswered-call", numbers["biggestCall"]]
    assert (outcomes[0], outcomes[0b11110]) == (["over"], ["good"])
    split = [cut["outcome"][0] == "orphan-result" for cut in figures["shortcut"]["cuts"]]
    assert split == [keep_last % 2 == 1 for keep_last in range(1, 11)]

    assert numbers["quizLeft"] == numbers["quizBudget"] == numbers["quizTotal"] - numbers["quizFirst"]
    ours, small = ([moment["event"] for moment in run["moments"]] for run in figures["trace"]["runs"])
    assert ours == ["start", "over", "drop", "over", "drop", "fits"]
    assert small[-2:] == ["over", "cannot"]
    traced = figures["trace"]["runs"][0]["moments"][-1]
    fitted = next(level for level in figures["budget"]["levels"] if level["dropped"] == 2)
    assert (traced["kept"], traced["total"]) == (fitted["kept"], fitted["tokens"])

    assert [scene["order"] for scene in figures["lost"]["withTask"]] == ["unsafe"] * 4 + ["safe"]
    assert {scene["order"] for scene in figures["lost"]["withoutTask"]} == {"aimless"}
    strategies = figures["strategies"]["strategies"]
    assert {each["name"]: [fact for fact in each["knows"] if each["knows"][fact]] for each in strategies} == {
        "truncate": ["job", "quiet", "menus"],
        "summarise": ["job", "allergy", "quiet", "menus"],
        "retrieve": ["job", "allergy", "code", "menus"],
    }

    guess, measured, *_ = figures["measure"]["counts"]
    assert guess["tokens"] < numbers["budget"] < measured["tokens"]
    _, added, cut = figures["prefix"]["requests"]
    assert cut["size"] < added["size"]
    assert cut["price"] > 2 * added["price"]
    assert [turn["cached"] for turn in cut["turns"]] == [True, False, False, False, False]
    _, often, seldom = (policy["shares"][-1] for policy in figures["cache"]["policies"])
    assert seldom < 100 < often


def marks(path):
    """All of a chapter that a translation must keep: figures, choices, terms, numbers and links to steps."""
    text = path.read_text("utf-8")
    in_order = re.findall(r"(?m)^::: (figure \S+|right \S+|wrong \S+)", text)
    return in_order, set(re.findall(r"\{\{\w+\}\}|\]\((?:term:|#)[^)]+\)", text))


@pytest.mark.parametrize("chapter", sorted(path.name for path in CONTENT.glob("learn/en/*.md")))
def test_every_language_has_the_same_figures_answers_and_terms(chapter):
    english = marks(CONTENT / "learn/en" / chapter)
    assert all(marks(CONTENT / "learn" / language / chapter) == english for language in LANGUAGES)


def test_every_term_is_explained_before_it_is_used():
    order = ["list", "growth", "cut", "turns", "lost", "strategies", "counting", "cache"]
    text = " ".join((CONTENT / f"learn/en/{step}.md").read_text("utf-8").partition("\n")[2] for step in order)
    glossary = json.loads((CONTENT / "en/glossary.json").read_text("utf-8"))
    del glossary["term.lesson-format.name"]  # Only the playground has that format.
    explained = {
        name: match.start()
        for match in re.finditer(r"\[[^]]+\]\(term:(.+?)\)", text)
        for name in match.groups()
    }
    assert {f"term.{name}.name" for name in explained} == {key for key in glossary if key.endswith(".name")}
    for name, position in explained.items():
        words = glossary[f"term.{name}.name"].replace(" ", r"\s+")
        assert not re.search(rf"\b{words}s?\b", text[:position].replace("turned on", ""), re.IGNORECASE), name
