"""Whose model a name stands for. Many servers take one format, and each maker's own rules hold behind it."""

import re

_OPENAI = re.compile(r"(ft:)?(gpt-|chatgpt-|o\d)(?!oss)")
# The maker's word opens the name. Further in, as in OpenHermes-2.5-Mistral, it marks somebody else's
# model, with a chat template of its own.
_MISTRAL = re.compile(r"(^|[/.:]|open-|labs-)(mis|mix|minis|devs|codes|magis|pix|vox)tral", re.IGNORECASE)
_OLDER_GEMMA = re.compile(r"gemma-?[23](?!\d)", re.IGNORECASE)
# The open weights whose chat template checks the order. Hosted APIs, Mistral's own too, may be lenient.
_CHECKING_TEMPLATES = re.compile(r"(instruct|reasoning)-2512|instruct-v0\.|gemma-.*-it\b", re.IGNORECASE)


def is_openai(model: str) -> bool:
    return bool(_OPENAI.match(model))


def is_mistral(model: str) -> bool:
    return bool(_MISTRAL.search(model))


def needs_alternation(model: str) -> bool | None:
    """Whether user and assistant must take turns. None: it depends on who serves the model."""
    if not (is_mistral(model) or _OLDER_GEMMA.search(model)):
        return False
    return True if _CHECKING_TEMPLATES.search(model) else None
