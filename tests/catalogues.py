"""The page's sentences, which are kept in one folder for each language and one file for each screen."""

import json
from pathlib import Path

CONTENT = Path(__file__).resolve().parents[1] / "web/content"
LANGUAGES = sorted(path.parent.name for path in CONTENT.glob("*/site.json"))


def parts(language: str) -> list[dict[str, str]]:
    return [json.loads(path.read_text("utf-8")) for path in sorted(CONTENT.glob(f"{language}/*.json"))]


def catalogue(language: str) -> dict[str, str]:
    return {key: sentence for part in parts(language) for key, sentence in part.items()}
