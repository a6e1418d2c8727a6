"""Writes the table of findings in docs/formats.md from the rules' records.

python -m tests.checking.rules_table
"""

import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit

from tests.checking.test_rules import ROWS, TOO_LARGE_FOR_A_ROW
from wholeturn import check
from wholeturn._model.findings import RULES

PAGE = Path(__file__).parents[2] / "docs" / "formats.md"
HEADING = "| Code | Meaning | Where | Severity | What `repair` does | Source |\n|---|---|---|---|---|---|\n"
LETTERS = {"openai-chat": "C", "openai-responses": "R"}  # Other formats go by their initial.


def places():
    """For each code, the formats in which a test shows it."""
    found = defaultdict(dict, {code: {"A": None} for code in TOO_LARGE_FOR_A_ROW})
    for format, request, _ in ROWS.values():
        for finding in check(request, format=format):
            found[finding.code][LETTERS.get(format, format[0].upper())] = None
    return found


def link(source):
    address = urlsplit(source)
    name = address.path.split("/")[2] if address.hostname == "github.com" else "Docs"
    return f"[{name}]({source})" if address.scheme else source


def current_page():
    where, table = places(), HEADING
    for code, rule in sorted(RULES.items()):
        severity = ". ".join(filter(None, (rule.severity.capitalize(), rule.varies)))
        cells = rule.sentence, " ".join(where[code]), severity, rule.fix or "Nothing", link(rule.source)
        table += f"| `{code}` | {' | '.join(cells)} |\n"
    return re.sub(r"(?m)^\| Code \|.*\n(\|.*\n)+", lambda _: table, PAGE.read_text("utf-8"))


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
