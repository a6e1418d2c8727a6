"""Fits each family's weights to the training part of the recorded requests.

The weights are non-negative. The loss is Cauchy's on the relative error, so that a wrong recording cannot
pull it far, and each weight is drawn towards a prior, which decides wherever the recordings are few.
"""

from collections import Counter

import numpy as np
from scipy.optimize import nnls

from tests.bench.estimate_data import fold
from wholeturn._counting.estimate import Estimator
from wholeturn._counting.families import Weights, identify
from wholeturn._formats import format_named, view

TEXT = Weights(text_rate=1, payload_rate=1)
# Some providers show the model a tool's schema as JSON, and some as a signature with comments.
AS_JSON = TEXT._replace(
    message=2, call=25, result=20, parallel=10, tool=15, json_rate=1.1, output_json_rate=1.2
)
AS_SIGNATURE = TEXT._replace(call=4, result=4, tool=8, field=3, words_rate=1)
# A family's prior is a set of weights, or the name of an earlier family whose fitted weights serve.
PRIORS = {
    "claude": AS_JSON._replace(request=3, system=1, output=130, thinking=25),
    "claude-4.7": "claude",
    "gpt-4": AS_SIGNATURE._replace(
        request=2,
        system=4,
        message=3.5,
        parallel=15,
        tools=15,
        added=100,
        output=8,
        output_field=6,
        output_words_rate=1,
        output_json_rate=0.1,
    ),
    "gpt-5": "gpt-4",
    "gpt-5-chat": "gpt-5",
    "gemini": AS_SIGNATURE._replace(tool=15, field=8),
    "gemini-2.0": AS_SIGNATURE._replace(call=0, result=0, tool=1, field=1),
    "gemini-3": "gemini",
    "nova": AS_JSON._replace(tools=350),
    "nova-2": AS_JSON._replace(request=40, tools=800, thinking=40),
    "other": AS_JSON._replace(request=3, system=2, message=4, call=10, result=8, tools=40),
}
# How far a weight is expected to lie from its prior. The cost of text is known well from the tokenizers.
SPREADS = Weights(
    text_rate=0.015, request=4, system=2, message=1, call=8, result=8, payload_rate=0.1, parallel=15,
    tools=100, forced=40, added=40, tool=8, field=4, words_rate=0.2, json_rate=0.2,
    output=40, output_field=4, output_words_rate=0.2, output_json_rate=0.2, thinking=15,
)  # fmt: skip
NOISE = 0.04  # The relative error that a sound recording is expected to leave.


def terms(record):
    """The estimate's part that has no weight, and what it multiplies each weight by."""
    history = view(record["request"], record["format"], record["model"])

    def total(weights):
        estimator = Estimator(history, weights)
        return (
            sum(map(estimator.whole, history.messages, history.parts))
            + estimator.preamble()
            + estimator.framing()
        )

    base = total(Weights())
    rounding = (len(history) + 1) / 2  # Each count is rounded up.
    return base + rounding, [total(Weights(**{name: 1})) - base for name in Weights._fields]


def cases(records):
    """For each family, its records with their terms."""
    found = {family: [] for family in PRIORS}
    for record in records:
        found[identify(format_named(record["format"]), record["model"]).family].append(
            (record, *terms(record))
        )
    return found


def solve(family_cases, prior):
    records, bases, rows = zip(*family_cases, strict=True)
    counts = np.array([record["input_tokens"] for record in records])
    files = [record["source"].partition("#")[0] for record in records]
    siblings = Counter(files)
    scale = NOISE * (counts + 20)  # A token or two is noise, however short the request.
    rows, targets = np.array(rows) / scale[:, None], (counts - bases) / scale
    share = np.array([siblings[file] ** -0.5 for file in files])
    trust, spreads = np.ones(len(records)), np.array(SPREADS)
    for width in np.geomspace(10, 1, 30):  # Narrowing the loss slowly avoids its local minima.
        root = np.sqrt(share * trust)
        system = np.vstack([rows * root[:, None], np.diag(1 / spreads)])
        weights = nnls(system, np.concatenate([targets * root, np.array(prior) / spreads]))[0]
        trust = 1 / (1 + ((rows @ weights - targets) / width) ** 2)
    return Weights(*(round(float(weight), 2) for weight in weights))


def fit(by_family):
    weights = {}
    for family, prior in PRIORS.items():
        prior = weights.get(prior, prior)
        weights[family] = solve(by_family[family], prior) if by_family[family] else prior
    return weights


def cross_validate(by_family):
    """Each record with its relative error, when fitted without its fold. Terms are chosen by this."""
    for left_out in sorted({fold(case[0]) for found in by_family.values() for case in found}):
        rest = {family: [c for c in found if fold(c[0]) != left_out] for family, found in by_family.items()}
        weights = fit(rest)
        for family, found in by_family.items():
            for record, base, row in found:
                if fold(record) == left_out:
                    yield record, (base + np.dot(row, weights[family])) / record["input_tokens"] - 1
