"""The manual's examples, for the tests that have to try them in a browser."""

import re

from tests.paths import DOCS


def examples(page, language):
    """The contents of a page's fenced blocks in that language, in order."""
    text = (DOCS / f"{page}.md").read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)\n```$", text, re.MULTILINE | re.DOTALL)


def site_link(page, parameter):
    """The fragment of a page's one link into the site that starts with that parameter."""
    text = (DOCS / f"{page}.md").read_text("utf-8")
    (fragment,) = re.findall(rf"site:index\.html#({parameter}=[^)\s]+)", text)
    return fragment
