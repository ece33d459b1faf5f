import random

import pytest
from scipy.stats import spearmanr

from ccglab_bridge.evaluation.compare import compare_grammars
from ccglab_bridge.formats.source import grammar_from_source


def grammar(forms, weights):
    lines = (
        f"{form} n := N : !x;  % weight={weight:.1f}" for form, weight in zip(forms, weights, strict=True)
    )
    return grammar_from_source("\n".join(lines))


def test_rank_correlation_is_spearmans_with_ties():
    chance = random.Random(1)
    forms = [f"w{number}" for number in range(60)]
    a = [chance.randrange(8) for _ in forms]
    b = [weight + chance.randrange(5) for weight in a]
    comparison = compare_grammars(grammar(forms, a), grammar(forms[::-1], b[::-1]))
    assert comparison.rank_correlation == pytest.approx(spearmanr(a, b).statistic)


def test_repeated_entries_pair_off_by_weight_and_the_rest_are_reported():
    comparison = compare_grammars(grammar("aaa", [1, 5, 3]), grammar("aa", [3, 5]))
    assert comparison.largest_difference == 0
    assert [item.weight for item in comparison.only_a] == [1]
