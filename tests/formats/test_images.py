"""The type and the size that we read from an image's first bytes, beside those that Pillow wrote."""

from io import BytesIO

import pytest

from wholeturn._formats.shared import images

pillow = pytest.importorskip("PIL.Image", reason="Pillow comes with the frameworks group")


@pytest.mark.parametrize(
    ("kind", "mode", "settings"),
    [
        ("png", "RGB", {}),
        ("gif", "RGB", {}),
        ("jpeg", "RGB", {}),
        ("jpeg", "RGB", {"progressive": True}),
        ("webp", "RGB", {}),
        ("webp", "RGB", {"lossless": True}),
        ("webp", "RGBA", {}),
    ],
)
def test_type_and_size(kind, mode, settings):
    file = BytesIO()
    pillow.new(mode, (2001, 37)).save(file, kind, **settings)
    assert images.media_type_of(file.getvalue()) == f"image/{kind}"
    assert images.size_of(file.getvalue()) == (2001, 37)
