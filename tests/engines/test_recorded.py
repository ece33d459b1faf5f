"""The Python engine against plain CCGlab's answers on random grammars (`scripts/record_ccglab.py`)."""

import re

import pytest

from ccglab_bridge.ccg.rules import RULE_NAMES
from ccglab_bridge.engines.python.engine import PythonEngine
from scripts.answers import answers
from scripts.record_ccglab import recorded

RECORDS = recorded("3.4") + recorded("7.3")


@pytest.mark.parametrize(("trial", "expected"), RECORDS)
def test_parses_weights_and_ranking_are_ccglabs(trial, expected):
    assert answers(PythonEngine(), trial) == expected


def test_the_records_cover_the_rules_and_the_settings():
    rankings = str([expected["ranking"] for _, expected in RECORDS])
    assert set(re.findall(r"\(([<>]\w*) ", rankings)) == set(RULE_NAMES)
    assert re.search(r"\(r\d+ ", rankings) and "unknown-" in rankings
    for option in ("beam", "extrapolate"):
        assert {getattr(trial.settings, option) for trial, _ in RECORDS} == {True, False}
