"""What an API's error text says about the request that it refused."""

import re
from typing import NamedTuple


class Refusal(NamedTuple):
    """The message at fault, the ids named, and for a prompt that is too long its size and the limit."""

    index: int | None  # type: ignore[assignment]  # The word for a position here, though tuples use it too.
    ids: tuple[str, ...]
    tokens: int | None
    maximum: int | None


_N = r"\d{1,3}(?:,\d{3}){1,3}(?!\d)|\d{1,12}(?!\d)"
_TOKENS = rf"(?<![\d,])(?P<tokens>{_N})"
_MAXIMUM = rf"(?P<maximum>{_N})"

# The first wording that matches wins, so those that give the prompt's own share come first.
_TOO_LONG = (
    # Anthropic
    rf"{_TOKENS} tokens > {_MAXIMUM} maximum",
    rf"exceed context limit: {_TOKENS} \+ [\d,]+ > {_MAXIMUM}",
    # OpenAI, and servers that copy it
    rf"maximum context length is {_MAXIMUM} tokens.{{0,80}}?\({_TOKENS} in (?:the messages|your prompt)",
    rf"context length is {_MAXIMUM} tokens.{{0,80}}?(?:resulted in|requested(?: about)?|has) {_TOKENS}",
    rf"exceed the configured limit of {_MAXIMUM} tokens.{{0,40}}?resulted in {_TOKENS}",
    rf"maximum context length is {_MAXIMUM}",
    # Gemini
    rf"input token count (?:\({_TOKENS}\) )?exceeds the maximum number of tokens allowed \(?{_MAXIMUM}",
    rf"input token count is {_TOKENS} but model only supports up to {_MAXIMUM}",
    # Bedrock
    rf"max input tokens: {_MAXIMUM}, request input token count: {_TOKENS}",
    # xAI, Mistral
    rf"maximum prompt length is {_MAXIMUM} but the request contains {_TOKENS}",
    rf"prompt contains {_TOKENS} tokens.{{0,80}}?model with {_MAXIMUM} maximum",
)

_INDEX = r"\b(?:messages|input|contents)(?:\.?\[|\.|['\"], )(\d{1,9})\b"
_GEMINI_POSITION = r"\b(?:position (\d{1,9})\b|in the `?(\d{1,9})\.`? content block)"

_ID = r"[\w-]+(?:[.:][\w-]+)*"
_PREFIXED_ID = r"\b(?:(?:srv|mcp)?toolu|tooluse|call|fc|rs|msg|ctc|ws)_(?!ids?\b)[\w-]+"
_LISTED_IDS = (
    r"(?:`tool_result` blocks|immediately after|response messages|following Ids|duplicate Ids|with id"
    rf"|with call_id|for function call(?! output)|(?<=Item)(?= '))"
    rf"(?:: ?| [`']| (?=\S*[\d_]))({_ID}(?:, {_ID})*)"
)

_ERROR_MARKS = (
    r"Error code: \d{3}|API ?Error|BadRequest|invalid_request_error|ValidationException|INVALID_ARGUMENT"
    r"""|Traceback \(most recent|["']error["']: ?[{"']|prompt is too long|Input is too long"""
    r"|exceeds the context window|Please ensure that|thought_signature|No tool (?:call|output) found"
    r"|messages with role '|message with 'tool_calls'|provided without its required"
    r"|`tool_(?:use|result)` (?:ids|block)"
    r"|\bmessages\.\d|['.](?:messages|input|contents)\[\d"
    r"|conversation must (?:start|end|alternate)|content blocks must"
)
_LONGEST = 100_000


def read_refusal(text: str) -> Refusal:
    """Read an error as it was pasted: alone, inside JSON or at the end of a traceback."""
    text = _plain(text)
    ids = [
        name
        for match in re.finditer(f"{_LISTED_IDS}|{_PREFIXED_ID}", text)
        for name in (match[1] or match[0]).split(", ")
    ]
    sizes = next(
        (match.groupdict() for wording in _TOO_LONG if (match := re.search(wording, text, re.I))), {}
    )
    tokens, maximum = (
        int(size.replace(",", "")) if (size := sizes.get(name)) else None for name in ("tokens", "maximum")
    )
    return Refusal(_index(text), tuple(dict.fromkeys(ids)), tokens, maximum)


def is_refusal(text: str) -> bool:
    """Say whether the text reads like an API's error."""
    return bool(re.search(_ERROR_MARKS, _plain(text))) or read_refusal(text).maximum is not None


def _plain(text: str) -> str:
    """Return the error without a traceback's frames, the escapes of JSON, and line wrapping."""
    text = text[-_LONGEST:]
    # A frame quotes the caller's code, where `messages[0]` is not the API speaking.
    text = re.sub(r'(?m)^([ \t]*+)File ".*\n(?:\1[ \t].*\n)*', "", text)
    if "Traceback" in text:  # A notebook numbers the lines that it quotes.
        text = re.sub(r"(?m)^(?:-++> *+| ++)\d+ .*\n", "", text)
    text = re.sub(r"(?<!\\)\\++u00([0-7][0-9a-fA-F])", lambda match: chr(int(match[1], 16)), text)
    text = re.sub(r"\\++[nrt]?", lambda match: "" if match[0][-1] == "\\" else " ", text)
    return " ".join(text.replace("&gt;", ">").split())


def _index(text: str) -> int | None:
    if match := re.search(_INDEX, text):
        return int(match[1])
    if re.search("thought.?signature", text, re.I) and (match := re.search(_GEMINI_POSITION, text)):
        return max(int(match[1] or match[2]) - 1, 0)  # Gemini's prose counts from 1.
    return None
