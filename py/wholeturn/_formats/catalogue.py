"""The sentence of every rule."""

from wholeturn._model.findings import FAULTS

FINDINGS = FAULTS
