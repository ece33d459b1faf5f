"""One spelling for each tag, except where its case tells rows apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables.direction import leftovers

TAG = re.compile(r"[^;|,=+() ]+=?")


def case_slips(rows: Sequence[Row]) -> dict[str, str]:
    """The usual spelling of each tag typed in another case: `pl` among `PL`, but not `1S` beside `1s`."""
    counts: Counter[str] = Counter()
    bundles = Counter(row.tags for row in rows)
    for bundle, count in bundles.items():
        counts.update(dict.fromkeys(TAG.findall(bundle), count))
    usual: dict[str, str] = {}
    for tag in sorted(counts, key=lambda tag: (-counts[tag], tag)):
        usual.setdefault(tag.lower(), tag)
    if len(usual) == len(counts):
        return {}
    telling = _contrasts(rows)
    for bundle in bundles:
        ways = Counter(map(str.lower, set(TAG.findall(bundle))))
        telling.update(tag for tag in ways if ways[tag] > 1)
    return {
        tag: usual[tag.lower()] for tag in counts if tag != usual[tag.lower()] and tag.lower() not in telling
    }


def _contrasts(rows: Sequence[Row]) -> set[str]:
    """The tags, folded, whose case is all that differs between two bundles that inflect differently."""
    spellings: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        spellings[row.tags.lower()][row.tags].append(row)
    found = set()
    for ways in spellings.values():
        for one, other in combinations(ways, 2):
            if _inflect_differently(ways[one], ways[other]):
                pairs = zip(TAG.findall(one), TAG.findall(other), strict=False)
                found |= {first.lower() for first, second in pairs if first != second}
    return found


def _inflect_differently(some: Sequence[Row], others: Sequence[Row]) -> bool:
    forms, other_forms = (
        {(row.lemma.casefold(), row.form.casefold()) for row in rows} for rows in (some, others)
    )
    if {lemma for lemma, _ in forms} & {lemma for lemma, _ in other_forms}:
        return forms.isdisjoint(other_forms)
    affixes, other_affixes = ({leftovers(*pair)[1] for pair in pairs} for pairs in (forms, other_forms))
    edges = {(affix[0], affix[-1]) for affix in affixes}
    return min(len(forms), len(other_forms)) > 1 and edges.isdisjoint(
        (affix[0], affix[-1]) for affix in other_affixes
    )
