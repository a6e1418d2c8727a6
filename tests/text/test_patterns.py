"""The package's regular expressions keep clear of two faults in Python's own engine.

Before 3.11.5, a possessive repeat such as `(?:ab)*+` keeps what a failed last round has matched. Debian 12
has such a Python. An atomic group, `(?>ab)*+`, means the same and is safe. Up to early 3.12, a capturing
group inside a possessive repeat can raise SystemError. See CPython's gh-100061 and gh-101955.
"""

import pkgutil
import re
from contextlib import suppress
from importlib import import_module
from re import _parser as parser

import pytest

import wholeturn

SAFE_TO_REPEAT = {parser.ANY, parser.ATOMIC_GROUP, parser.IN, parser.LITERAL, parser.NOT_LITERAL}


def nodes(tree):
    if isinstance(tree, parser.SubPattern):
        yield from tree
    if isinstance(tree, parser.SubPattern | tuple | list):
        for part in tree:
            yield from nodes(part)


def is_safe(tree):
    bodies = [value[2] for kind, value in nodes(tree) if kind is parser.POSSESSIVE_REPEAT]
    return all(len(body) == 1 and body[0][0] in SAFE_TO_REPEAT for body in bodies) and not any(
        kind is parser.SUBPATTERN and value[0] for kind, value in nodes(bodies)
    )


def constants():
    """Each constant of the core that can be read as a pattern, whether it is compiled or not."""
    for module in pkgutil.walk_packages(wholeturn.__path__, "wholeturn."):
        if not re.match(r"wholeturn\._(?!_main__|exercises)", module.name):
            continue  # The adapters need their frameworks, and the exercises hold programs that would run.
        for name, value in vars(import_module(module.name)).items():
            pattern = value.pattern if isinstance(value, re.Pattern) else value
            if name.isupper() and isinstance(pattern, str) and re.search(r"[*+?}]\+", pattern):
                with suppress(re.error):
                    yield f"{module.name}.{name}", parser.parse(pattern, getattr(value, "flags", 0))


@pytest.mark.parametrize(
    ("pattern", "safe"),
    [("(?>ab)*+c++", True), ("x|(?:ab)*+", False), ("(?=(?:a|bc)?+)", False), ("(?>(a)|b)++", False)],
)
def test_the_faulty_forms_are_recognised(pattern, safe):
    assert is_safe(parser.parse(pattern)) == safe


def test_no_pattern_has_a_faulty_form():
    patterns = dict(constants())
    assert "wholeturn._text.data.tolerant._STEP" in patterns
    assert [name for name, tree in patterns.items() if not is_safe(tree)] == []
