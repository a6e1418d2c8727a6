"""How Gemini words its errors."""

from wholeturn._model.hints import ErrorWordings

WORDINGS = ErrorWordings(
    too_long=(
        r"input token count (?:\({tokens}\) )?exceeds the maximum number of tokens allowed \(?{limit}",
        "input token count is {tokens} but model only supports up to {limit}",
    ),
    places=(
        r"""\bcontents(?:\.?\[|\.|['"], ){index}""",
        r"thought.?signature.{0,500}?\bposition {position}",
        r"in the `?{position}\.`? content block ... thought.?signature",
    ),
    marks=("INVALID_ARGUMENT", "Please ensure that", "thought_signature", r"['.]contents\[\d"),
)
