"""The sentence of every rule, for the page to translate."""

from wholeturn._model.errors import Phrasebook
from wholeturn._model.findings import RULES

FINDINGS = Phrasebook("fault", {code: rule.sentence for code, rule in RULES.items()})
