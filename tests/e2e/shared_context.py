"""Lets test after test use one browser context, and so one running process, as if each had its own.

A new context means a new process, which must compile the site's scripts, Playwright's and Python's
WebAssembly again. That costs more than many tests do.
"""

from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

LASTING_SETTINGS = ("add_init_script", "expose_binding", "expose_function", "route", "set_offline")


def _refuse(*_, **__):
    pytest.fail("This would last into the next test. Set it on the page, or mark the test cold_start.")


class SharedContext:
    """`keeper` is a page that stays open, which keeps the process running."""

    def __init__(self, keeper):
        self._keeper, self._context = keeper, keeper.context
        self._devtools = self._context.new_cdp_session(keeper)
        for name in LASTING_SETTINGS:
            setattr(self._context, name, _refuse)
        self._context.clock.install = _refuse

    @contextmanager
    def for_one_test(self):
        """Afterwards the test's tabs are closed, and what they stored or were permitted is forgotten."""
        addresses = set()

        def follow(page):
            addresses.add(page.url)
            page.on("framenavigated", lambda frame: addresses.add(frame.url))

        self._context.on("page", follow)
        yield self._context
        self._context.remove_listener("page", follow)
        for page in set(self._context.pages) - {self._keeper}:
            page.close()
        self._context.clear_permissions()
        for host in {urlsplit(address).netloc for address in addresses} - {""}:
            everything = {"origin": f"http://{host}", "storageTypes": "all"}
            self._devtools.send("Storage.clearDataForOrigin", everything)
