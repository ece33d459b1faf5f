"""Words whose spelling shows where the stem ends: `Hiroşima'dan`, `THY'ye`, `1990'da`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.terms import Const, with_root
from ccglab_bridge.data.conventions import Spoken
from ccglab_bridge.data.folding import APOSTROPHE
from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.model import Analysis, LearnedModel, Query

SPARE = 8
"""How many more readings to ask for where some will be set aside."""
# The share of the readings that agree with the spelling. People do misplace capitals and apostrophes.
_AS_SPELLED = 0.9


class StemCut(NamedTuple):
    stem: str
    """As typed."""
    suffixes: str
    """In normal spelling."""
    spoken: Spoken | None


def stem_cut(word: str, normal: str, spelling: Normalizer, attested: bool) -> StemCut | None:
    """The cut at an apostrophe that is no letter, or after a stem that is not read as it is spelled."""
    marks = list(APOSTROPHE.finditer(word, 1, len(word) - 1))
    if not marks or APOSTROPHE.search(normal):
        spoken = None if attested else spelling.conventions.spoken_as(word)
        return StemCut(word, "", spoken) if spoken else None
    stem, suffixes = word[: marks[-1].start()], spelling.lower(word[marks[-1].end() :])
    # It may belong to the lemma, as in Kur'an, or follow a suffix in a row of the table.
    within = any(
        APOSTROPHE.search(way.lemma)
        for end in range(len(normal) - len(suffixes) + 1, len(normal) + 1)
        for way in spelling.written.get(normal[:end], ())
    )
    if within or word in spelling.kept_by_form:
        return None
    return StemCut(stem, suffixes, spelling.conventions.spoken_as(stem))


def cut_queries(spelling: Normalizer, cut: StemCut) -> list[Query]:
    """The word with its stem as the lemma; then without one, if the stem may end in a suffix."""
    stem = cut.spoken.stem if cut.spoken else spelling.normal(cut.stem)
    word = stem + cut.suffixes
    is_whole = cut.spoken or not cut.suffixes or stem in spelling.written
    return [(word, stem)] if is_whole or not spelling.conventions.inside_names else [(word, stem), (word, "")]


def cut_analyses(learned: LearnedModel, spelling: Normalizer, cut: StemCut, best: int) -> list[Analysis]:
    """The readings in which the stem ends at the cut; lemmas are normal."""
    stem = spelling.normal(cut.stem)
    queries = cut_queries(spelling, cut)
    whole, *free = [learned.analyze(word, lemma or None, None, best + SPARE) for word, lemma in queries]
    if cut.spoken:
        return [
            replace(
                each,
                lemma=stem,
                segments=(stem, *each.segments[1:]),
                core=with_root(each.core, Const(literal(stem))),
                guess=stem.isalpha() and stem not in spelling.lemmas,
            )
            for each in _of_classes(whole, {cut.spoken.part_of_speech})
        ]
    named, inside = _of_classes(whole, spelling.name_classes), set(spelling.conventions.inside_names)
    if not free:
        return named
    # The last word of a name may have a suffix of its own, if the stem alone reads so: Bakanlığı'na.
    phrases = [
        each
        for each in free[0]
        if not each.guess
        and each.lemma != stem
        and Tags(each.tags).part_of_speech in spelling.name_classes
        and not inside.isdisjoint(Tags(each.tags).parts)
        and any("".join(each.segments[:end]) == stem for end in range(2, len(each.segments)))
    ]
    return _favouring(phrases, named)


def _favouring(favoured: Sequence[Analysis], others: Sequence[Analysis]) -> list[Analysis]:
    """Both lists as one, best first, where the `favoured` have most of the probability."""
    if not favoured or not others:
        return _scaled(favoured or others, 1.0)
    merged = _scaled(favoured, _AS_SPELLED) + _scaled(others, 1 - _AS_SPELLED)
    return sorted(merged, key=lambda each: -each.probability)


def reweighed(analyses: Sequence[Analysis], agrees: Callable[[Analysis], bool]) -> list[Analysis]:
    """By Bayes' rule, given which of them agree with the spelling. Best first."""
    weights = [each.probability * (_AS_SPELLED if agrees(each) else 1 - _AS_SPELLED) for each in analyses]
    unit = sum([each.probability for each in analyses]) / (sum(weights) or 1.0)
    ranked = sorted(zip(weights, analyses, strict=True), key=lambda each: -each[0])
    return [replace(each, probability=weight * unit) for weight, each in ranked]


def _scaled(analyses: Sequence[Analysis], mass: float) -> list[Analysis]:
    total = sum(each.probability for each in analyses) or 1.0
    return [replace(each, probability=mass * each.probability / total) for each in analyses]


def _of_classes(analyses: Sequence[Analysis], classes: frozenset[str] | set[str]) -> list[Analysis]:
    """Those of these parts of speech, if there are any."""
    return _scaled([each for each in analyses if Tags(each.tags).part_of_speech in classes] or analyses, 1.0)
