"""What many tests ask of the package."""

import pytest

from wholeturn import CannotFit, check, fit


def errors(history, **options):
    return [finding for finding in check(history, **options) if finding.severity == "error"]


def error_codes(history, format):
    return {finding.code for finding in errors(history, format=format)}


def needed(history, **options):
    """The smallest budget that works."""
    try:
        return fit(history, 0, **options).tokens
    except CannotFit as error:
        return error.needed


def smallest(history, **options):
    """The result at that budget, for a history that one token cannot hold."""
    with pytest.raises(CannotFit) as refusal:
        fit(history, 1, **options)
    return fit(history, refusal.value.needed, **options)
