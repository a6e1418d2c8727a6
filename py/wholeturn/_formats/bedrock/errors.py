"""How Bedrock words its errors. It passes many of Claude's on as they are."""

from wholeturn._model.hints import ErrorWordings

WORDINGS = ErrorWordings(
    too_long=("max input tokens: {limit}, request input token count: {tokens}",),
    before_ids=("following Ids", "duplicate Ids"),
    id_prefixes=("tooluse",),
    marks=(
        "ValidationException",
        "Input is too long",
        "conversation must (?:start|end|alternate)",
        "content blocks must",
    ),
)
