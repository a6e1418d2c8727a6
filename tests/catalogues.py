"""The page's sentences, which are kept in one folder for each language and one file for each screen."""

import json
from pathlib import Path

CONTENT = Path(__file__).resolve().parents[1] / "web/content"
EXERCISES = CONTENT.parents[1] / "py/wholeturn/_exercises"
LANGUAGES = sorted(path.parent.name for path in CONTENT.glob("*/site.json"))


def parts(language: str) -> list[dict[str, str]]:
    paths = [*CONTENT.glob(f"{language}/*.json"), *EXERCISES.rglob(f"{language}.json")]
    return [json.loads(path.read_text("utf-8")) for path in sorted(paths)]


def catalogue(language: str) -> dict[str, str]:
    return {key: sentence for part in parts(language) for key, sentence in part.items()}
