"""Principal parts: the forms that a dictionary cites to show how a lemma inflects, as `kitap, -bı`.

They are precedents for their lemmas, and nothing else. A dictionary cites one cell thousands of times, so as
rows they would make that cell likely, and `kaza` the dative of `kaz`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from ccglab_bridge.jit import letters_of
from ccglab_bridge.learners.lattice.edits import difference
from ccglab_bridge.learners.lattice.segmented import Pattern, SegmentedWord, segments_of

PrincipalPart: TypeAlias = tuple[str, str, str]
"""A lemma, its tags and its form."""
_STEM = "\0"


def cut_parts(parts: Iterable[PrincipalPart], patterns: Mapping[Pattern, int]) -> list[SegmentedWord]:
    """Each with those affixes of a training word that leave the stem likest its lemma, if any fit."""
    by_tags: dict[str, list[tuple[str, str, Pattern]]] = defaultdict(list)
    for pattern in sorted(patterns, key=patterns.__getitem__, reverse=True):
        before, after = "".join(segments_of("", _STEM, pattern.morphs)).split(_STEM)
        by_tags[pattern.tags].append((before, after, pattern))
    words = []
    for lemma, tags, form in parts:
        cuts = [
            SegmentedWord(lemma, pattern.tags, 0, stem, pattern.morphs)
            for before, after, pattern in by_tags[tags]
            if form.endswith(after)
            and form.startswith(before)
            and (stem := form[len(before) : len(form) - len(after)])
        ]
        if cuts:
            words.append(min(cuts, key=lambda word: difference(letters_of(lemma), letters_of(word.stem))))
    return words
