"""Whose model a name stands for. Many servers take one format, and each maker's own rules hold behind it."""

import re

_OPENAI = r"(ft:)?(gpt-|chatgpt-|o\d)(?!oss)"
# The maker's word opens the name. Further in, as in OpenHermes-2.5-Mistral, it marks somebody else's
# model, with a chat template of its own.
_MISTRAL = r"(?i)(^|[/.:]|open-|labs-)(mis|mix|minis|devs|codes|magis|pix|vox)tral"
_OLDER_GEMMA = r"(?i)gemma-?[23](?!\d)"
# The open weights whose chat template checks the order. Hosted APIs, Mistral's own too, may be lenient.
_CHECKING_TEMPLATES = r"(?i)(instruct|reasoning)-2512|instruct-v0\.|gemma-.*-it\b"


def is_openai(model: str) -> bool:
    return bool(re.match(_OPENAI, model))


def is_mistral(model: str) -> bool:
    return bool(model and re.search(_MISTRAL, model))


def needs_alternation(model: str) -> bool | None:
    """Whether user and assistant must take turns. None: it depends on who serves the model."""
    if not model or not (is_mistral(model) or re.search(_OLDER_GEMMA, model)):
        return False
    return True if re.search(_CHECKING_TEMPLATES, model) else None


def claude_since(model: str, major: int, minor: int) -> bool | None:
    """Whether a Claude model is of this version or later. None if its name does not say."""
    return _since(r"claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)", model, (major, minor))


def gemini_since(model: str, major: int, minor: int) -> bool | None:
    return _since(r"gemini-(\d{1,2})(?:\.(\d{1,2}))?", model, (major, minor))


def _since(pattern: str, model: str, version: tuple[int, int]) -> bool | None:
    match = re.search(pattern, model.lower())
    return (int(match[1]), int(match[2] or 0)) >= version if match else None
