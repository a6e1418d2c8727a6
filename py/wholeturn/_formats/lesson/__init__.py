"""The lesson's format, in which a message is (role, tokens, kind)."""

from wholeturn._model.hints import Signs

SIGNS = Signs(
    test=lambda message: "tokens" in message and "kind" in message,
    tuple_test=lambda message: len(message) == 3,
)
