from collections import Counter

import pytest

from ccglab_bridge.learners.lattice.analyze import lookahead
from ccglab_bridge.learners.lattice.analyze.lookahead import Lookahead


def squaring(searched):
    def search(numbers):
        if -1 in numbers:
            raise ValueError("refused")
        searched.extend(numbers)
        return [number * number for number in numbers]

    return Lookahead(search, lambda: search)


def test_what_was_started_is_searched_once_however_often_it_is_expected_or_asked():
    ahead = squaring(searched := [])
    for _ in range(2):
        ahead.start(ahead.lacking([*range(3000), 5]))
        assert [ahead.answer(number) for number in range(3000)] == [number**2 for number in range(3000)]
    assert Counter(searched) == Counter(range(3000))


def test_the_oldest_answers_are_forgotten(monkeypatch):
    monkeypatch.setattr(lookahead, "_KEPT", 100)
    ahead = squaring([])
    for start in range(0, 1000, 50):
        ahead.start(range(start, start + 50))
    assert ahead.lacking(range(1000)) == list(range(850))
    assert [ahead.answer(0), ahead.answer(999)] == [0, 999**2]


@pytest.mark.parametrize("threads", [0, 1])
def test_a_query_that_fails_does_not_spoil_its_batch(monkeypatch, threads):
    monkeypatch.setattr(lookahead, "_MOST_THREADS", threads)
    ahead = squaring([])
    ahead.start(range(-1, 20))
    assert ahead.answer(3) == 9
    with pytest.raises(ValueError, match="refused"):
        ahead.answer(-1)
