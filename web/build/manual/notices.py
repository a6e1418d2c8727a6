"""Print, as JSON, the name and licence of each package whose scripts or styles are in the manual."""

import json
from importlib.metadata import distribution

# Search has Snowball's stemmer, and the colours of code come from the two Pygments packages.
PACKAGES = ("sphinx", "furo", "snowballstemmer", "pygments", "accessible-pygments")


def notice(name: str) -> tuple[str, str]:
    package = distribution(name)
    licence = next(file for file in package.files or () if file.stem in ("LICENSE", "COPYING"))
    return f"{name} {package.version}", licence.read_text("utf-8")


if __name__ == "__main__":
    print(json.dumps([notice(name) for name in PACKAGES]))
