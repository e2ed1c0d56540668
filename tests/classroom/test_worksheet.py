import numpy as np
from pypdf import PdfReader

from geokit.canvas.matplotlib_painter import image_of
from geokit.classroom.worksheet import page, variant
from geokit.cli import main
from tests import oracles


def test_worksheets_and_their_key(tmp_path):
    assert main(["worksheet", str(tmp_path / "week.pdf"), "--students", "2", "--seed", "5"]) == 0
    sheets, keys = (PdfReader(tmp_path / name).pages for name in ("week.pdf", "week-key.pdf"))
    assert (
        len(sheets) == len(keys) == 2
        and len({variant(5, n).to_solve.to_array().tobytes() for n in (1, 2)}) == 2
    )
    for number, (sheet, key) in enumerate(zip(sheets, keys, strict=True), 1):
        _, points = oracles.settled(list(variant(5, number).to_predict.rounds[0].before))
        assert f"Score: {points}" in key.extract_text() and "Score: ___" in sheet.extract_text()
    pixels = np.asarray(image_of(page(5, 1, with_answers=True)))
    assert (pixels.max(axis=2) == pixels.min(axis=2)).all()
