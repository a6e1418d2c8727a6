"""How Anthropic words its errors."""

from wholeturn._model.hints import ErrorWordings

WORDINGS = ErrorWordings(
    too_long=("{tokens} tokens > {limit} maximum", r"exceed context limit: {tokens} \+ {reserve} > {limit}"),
    places=(r"\bmessages\.{index}",),
    before_ids=("`tool_result` blocks", "immediately after", "with id"),
    id_prefixes=("toolu", "srvtoolu", "mcptoolu", "msg"),
    marks=(
        "invalid_request_error",
        "prompt is too long",
        "`tool_(?:use|result)` (?:ids|block)",
        r"\bmessages\.\d",
    ),
)
