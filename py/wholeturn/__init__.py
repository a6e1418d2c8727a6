"""Shorten an agent's history to a token budget by whole turns, so no tool call loses its result."""

from importlib import import_module as _import_module

# A name's module is loaded on first use, so that a program pays only for what it calls.
_HOMES = {
    "CannotFit": "_errors",
    "Edit": "_edits",
    "Finding": "_findings",
    "Result": "_result",
    "UnreadableHistory": "_errors",
    "afit": "_fit",
    "check": "_check",
    "count": "_counting.meter",
    "digest": "_strategies.digest",
    "fit": "_fit",
    "lesson": "lesson",
    "load": "_reading",
    "repair": "_repair",
}

TYPE_CHECKING = False  # Type checkers take it as true. Importing typing's would cost more than all of this.
if TYPE_CHECKING:
    from . import lesson
    from ._check import check
    from ._counting.meter import count
    from ._edits import Edit
    from ._errors import CannotFit, UnreadableHistory
    from ._findings import Finding
    from ._fit import afit, fit
    from ._reading import load
    from ._repair import repair
    from ._result import Result
    from ._strategies.digest import digest
else:
    del TYPE_CHECKING

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = _import_module(f".{_HOMES[name]}", __name__)
        return globals().setdefault(name, module if _HOMES[name] == name else getattr(module, name))

    def __dir__():
        return sorted({*globals(), *_HOMES})


__all__ = [
    "CannotFit",
    "Edit",
    "Finding",
    "Result",
    "UnreadableHistory",
    "afit",
    "check",
    "count",
    "digest",
    "fit",
    "lesson",
    "load",
    "repair",
]
