"""Shipped with Python's library. Each interpreter in the page imports it by itself, early in its start.

Importing is most of that start. So precompile.py prepares two things, and this module puts them to use:
bundles that hold many modules in one file, and the regular expressions that those modules compile.
"""

import _sre  # type: ignore[import-not-found]
import gc
import marshal
import os
import sys
from _frozen_importlib import ModuleSpec

TYPE_CHECKING = False  # `typing` and `types` are themselves in a bundle.
if TYPE_CHECKING:
    from types import ModuleType

LIBRARY = os.path.dirname(__file__)
# Other modules import these, which is slow, but a start does not use them. Each runs when it is first used.
PUT_OFF = {"_colorize", "asyncio.sslproto", "bz2", "ipaddress", "locale", "lzma", "signal", "ssl", "tarfile"}


class Bundles:
    """Finds and loads the modules of the bundles, without asking the file system about each one."""

    def __init__(self) -> None:
        self.unread = {"core.bundle", "library.bundle"}
        self.modules: dict[str, tuple[str, bytes]] = {}
        self.invalidate_caches()

    def invalidate_caches(self) -> None:
        """Reads the bundles that have arrived. Python starts before the second one is downloaded."""
        for name in self.unread.intersection(os.listdir(LIBRARY)):
            with open(f"{LIBRARY}/{name}", "rb") as bundle:
                self.modules |= marshal.loads(bundle.read())
            self.unread.remove(name)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        file = f"{LIBRARY}/{self.modules[name][0]}"
        spec = ModuleSpec(name, self, origin=file)  # type: ignore[arg-type]
        spec.has_location = True
        if file.endswith("/__init__.pyc"):
            spec.submodule_search_locations = [file.removesuffix("/__init__.pyc")]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Python makes the empty module."""

    def exec_module(self, module: "ModuleType") -> None:
        def run() -> None:
            exec(marshal.loads(self.modules[module.__name__][1]), vars(module))

        def run_and_get(name: str) -> object:
            del vars(module)["__getattr__"]
            run()
            return getattr(module, name)

        if module.__name__ in PUT_OFF:
            vars(module)["__getattr__"] = run_and_get
        else:
            run()


def remember_patterns() -> None:
    """Fills the cache of `re`, whose compiler is written in Python."""
    import re

    with open(f"{LIBRARY}/patterns", "rb") as file:
        for (source, flags), program in marshal.loads(file.read()).items():
            re._cache[type(source), source, flags] = _sre.compile(*program)  # type: ignore[attr-defined]


# Importing, and reading a long history, make many objects and next to no cycles. Collecting often only costs.
gc.set_threshold(500_000)
sys.meta_path.insert(0, Bundles())
remember_patterns()
