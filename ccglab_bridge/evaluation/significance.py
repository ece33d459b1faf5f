"""How far an accuracy, or a difference between two, can be put down to the draw of the test words."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(right: int, words: int) -> tuple[float, float]:
    """The 95% score interval of Wilson (1927), in percent.

    >>> [round(end, 1) for end in wilson_interval(364, 500)]
    [68.7, 76.5]
    """
    middle = (right + _Z**2 / 2) / (words + _Z**2)
    half = _Z * sqrt(right * (words - right) / words + _Z**2 / 4) / (words + _Z**2)
    return max(0.0, 100 * (middle - half)), min(100.0, 100 * (middle + half))


def mcnemar(only_a: int, only_b: int) -> float:
    """The two-sided p of McNemar's (1947) exact test, from the words that only one side has right.

    >>> mcnemar(0, 6)
    0.03125
    """
    words = only_a + only_b
    tail, ways = 0, 1
    for count in range(min(only_a, only_b) + 1):
        tail += ways
        ways = ways * (words - count) // (count + 1)
    return min(1.0, 2 * tail / (1 << words))
