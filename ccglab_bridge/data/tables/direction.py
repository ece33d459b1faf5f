"""Whether the column taken for lemmas really holds lemmas, in any language.

Two signs tell a lemma from a form. A lemma recurs with other forms and tags far more often than a form
recurs with other lemmas. And once the letters that the two share are taken out, what is left of the lemma
stays the same when the tags change, while what is left of the form does not: `hablar, hablo` leave
`_ar, _o`, and `cantar, canté` leave `_ar, _é`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from math import comb, sqrt
from statistics import fmean

from ccglab_bridge.data.rows import Row

_SAMPLE = 300


def leftovers(lemma: str, form: str) -> tuple[str, str]:
    """Each word with their longest common stretch as `_`: `gehen, gegangen` leave `_hen, _gangen`."""
    lemma, form = lemma.casefold(), form.casefold()
    stem = lemma
    if lemma not in form:
        match = SequenceMatcher(None, lemma, form, autojunk=False).find_longest_match()
        stem = lemma[match.a : match.a + match.size]
    return (lemma.replace(stem, "_", 1), form.replace(stem, "_", 1)) if stem else (lemma, form)


def is_swapped(rows: Sequence[Row]) -> bool:
    """Whether one sign says that lemma and form have changed places, and the other does not deny it."""
    inflected = _inflected(rows)
    by_lemma = _recurrences((row.lemma, row.form, row.tags) for row in inflected)
    recurring = _vote(by_lemma, _recurrences((row.form, row.lemma, row.tags) for row in inflected))
    if recurring > 0:
        return False
    sample = _sample(inflected)
    left = [leftovers(row.lemma, row.form) for row in sample]
    tags = [row.tags for row in sample]
    of_lemmas, of_forms = (_steady([pair[side] for pair in left], tags) for side in (0, 1))
    # Among many rows, a few agree by chance.
    return recurring + _vote(of_lemmas, of_forms, least=len(sample) / 8) < 0


def pairs_forms(rows: Sequence[Row]) -> bool:
    """Whether both columns are inflected, as in SIGMORPHON 2016's task 3."""
    sample = _sample(_inflected(rows))
    if len(sample) < 3:
        return False
    first, second = zip(*(leftovers(row.lemma, row.form) for row in sample), strict=True)
    as_varied = len(set(first)) > 0.75 * len(set(second))
    as_long = fmean(map(len, first)) > 0.75 * fmean(map(len, second))
    has_affix = fmean(leftover != "_" for leftover in first) > 0.6
    recurs = len({row.lemma for row in rows}) < 0.8 * len({row.form for row in rows})
    return as_varied and as_long and has_affix and not recurs and len(set(first)) > len(sample) / 3


def _inflected(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.lemma != row.form]


def _sample(rows: Sequence[Row]) -> list[Row]:
    return list({(row.lemma, row.form): row for row in rows[:: 1 + len(rows) // _SAMPLE]}.values())


def _recurrences(triples: Iterable[tuple[str, str, str]]) -> int:
    """How often a word comes again with both another partner and other tags."""
    company: dict[str, dict[str, str]] = defaultdict(dict)
    for word, partner, tags in triples:
        company[word][partner] = tags
    return sum(len(set(partners.values())) - 1 for partners in company.values())


def _steady(leftovers: Sequence[str], tags: Sequence[str]) -> float:
    """About how many rows agree in their leftover though their tags differ."""
    agreeing = sum(comb(count, 2) for count in Counter(leftovers).values())
    under_the_same_tags = sum(comb(count, 2) for count in Counter(zip(leftovers, tags, strict=True)).values())
    return sqrt(2 * (agreeing - under_the_same_tags))


def _vote(for_order: float, for_swap: float, least: float = 0) -> int:
    """1 or -1 if one count clearly exceeds the other, and 0 if chance could explain it."""
    smaller, larger = sorted((for_order, for_swap))
    if larger < max(2, least, 1.4 * smaller + sqrt(smaller)):
        return 0
    return 1 if for_order > for_swap else -1
