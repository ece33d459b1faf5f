import pytest
from scipy.stats import binomtest

from ccglab_bridge.evaluation.compare import Answers, Comparison
from ccglab_bridge.evaluation.significance import wilson_interval


@pytest.mark.parametrize(("right", "words"), [(0, 7), (364, 500), (12, 12)])
def test_the_interval_is_scipys(right, words):
    expected = binomtest(right, words).proportion_ci(method="wilson")
    assert wilson_interval(right, words) == pytest.approx([100 * end for end in expected])


def test_only_words_that_one_side_has_right_enter_the_paired_test():
    answers = [Answers("", *each) for each in ["ggx"] * 9 + ["gxg"] * 2 + ["ggg"] * 30 + ["gxy"] * 5]
    comparison = Comparison([], [], [], answers)
    assert comparison.right == (39, 32)
    assert comparison.p_value == pytest.approx(binomtest(2, 11).pvalue)
