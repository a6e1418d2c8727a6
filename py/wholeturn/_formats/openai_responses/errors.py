"""How the Responses API words its errors. Those about length are Chat's."""

from wholeturn._model.hints import ErrorWordings

WORDINGS = ErrorWordings(
    places=(r"""\binput(?:\.?\[|\.|['"], ){index}""",),
    before_ids=("with call_id", "for function call(?! output)", "(?<=Item)(?= ')"),
    id_prefixes=("fc", "rs", "msg", "ctc", "ws"),
    marks=(
        "exceeds the context window",
        "No tool (?:call|output) found",
        "provided without its required",
        r"['.]input\[\d",
    ),
)
