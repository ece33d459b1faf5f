"""Floors on real words. The treebank is installed with the package, so these run everywhere."""

from zlib import crc32

import pytest

from ccglab_bridge import evaluate, learn
from ccglab_bridge.data.orthography import TURKISH
from ccglab_bridge.data.turkish.treebank import treebank_rows


@pytest.fixture(scope="module")
def scores():
    """Learned from a quarter of the treebank's inflected forms, and tested on others."""
    rows = [row for row in TURKISH.normal_rows(treebank_rows()) if row.form != row.lemma]
    lots = {row: crc32(row.form.encode()) % 16 for row in rows}
    model = learn([row for row in rows if lots[row] < 4])
    return evaluate(model, [row for row, lot in lots.items() if lot == 4]).tasks


@pytest.mark.parametrize(
    ("task", "floor"), [("generation", 85), ("analysis_with_lemma", 79), ("analysis", 74)]
)
def test_new_words_of_the_treebank(scores, task, floor):
    assert scores[task].groups["all"].top1 >= floor
