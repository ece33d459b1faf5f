"""A word's morphs and Leipzig gloss, from affixes that many words share.

`evlerde` has the suffixes `ler` and `de`, with `-PL-LOC` after its root. Those also gloss `Köylerde`, so a
word that reads like an attested one needs no search.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ccglab_bridge.ccg.names import shared_letters
from ccglab_bridge.data.sentences.glosses import UNKNOWN, is_punctuation, one_morpheme
from ccglab_bridge.data.sentences.universal import is_nominal, leipzig_label, split_tags
from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.learners.model import Analysis

_APOSTROPHES = "'’"
_NO_MORPH = "-=. "
"""Marks that are no morph by themselves, as the stop of `3.` is not."""
_ROOT = "\0"


class Affixes(NamedTuple):
    prefixes: tuple[str, ...]
    suffixes: tuple[str, ...]
    before: str
    after: str
    """With `before`, the gloss on either side of the root."""
    root: str = ""
    """If it is not the lemma: `hasta` for `hastalık`."""


def affixes_of(analysis: Analysis, lemma: str) -> Affixes:
    """For a reading with this lemma."""
    segments, stem = analysis.segments, analysis.stem
    affixes = _merged(segments[:stem], segments[stem + 1 :], analysis.segment_tags, analysis.tags)
    if lemma == analysis.lemma or _plain(lemma) == _plain(analysis.lemma):
        return affixes
    return affixes._replace(root=analysis.lemma)


def morph_glosses(segment_tags: Sequence[Sequence[str]], tags: str, stem: int, root: str) -> list[str]:
    nominal = is_nominal(tags)
    glosses = [leipzig_label(own, nominal) for own in segment_tags]
    glosses[stem] = f"{root}.{glosses[stem]}" if glosses[stem] else root
    return glosses


@lru_cache(1 << 14)
def _merged(
    prefixes: tuple[str, ...], suffixes: tuple[str, ...], segment_tags: tuple[tuple[str, ...], ...], tags: str
) -> Affixes:
    """A piece that means nothing, or a meaning without letters, belongs to the morph before it."""
    glosses = morph_glosses(segment_tags, tags, len(prefixes), _ROOT)
    morphs: list[str] = []
    meanings: list[str] = []
    for piece, gloss in zip((*prefixes, _ROOT, *suffixes), glosses, strict=True):
        if morphs and not (gloss and meanings[-1] and piece.strip(_NO_MORPH) and morphs[-1].strip(_NO_MORPH)):
            morphs[-1] += piece
            meanings[-1] = ".".join(filter(None, [meanings[-1], gloss]))
        else:
            morphs.append(piece)
            meanings.append(gloss)
    stem = next(at for at, morph in enumerate(morphs) if _ROOT in morph)
    before, after = "-".join(meanings).split(_ROOT)
    return Affixes(tuple(morphs[:stem]), tuple(morphs[stem + 1 :]), before, after)


def glossed(form: str, lemma: str, tags: str, affixes: Affixes | None) -> WordReading:
    """Without affixes that fit the form, all its tags go on what follows the lemma."""
    if is_punctuation(form):
        return WordReading(lemma, tags, form, form)
    if not (affixes and (morphs := _morphs(form, affixes))):
        affixes = _after_lemma(form, lemma, tags)
        morphs = _morphs(form, affixes) or [form]
    cut = "-".join(morphs if form.isalpha() else map(one_morpheme, morphs))
    root = one_morpheme(affixes.root or lemma) or UNKNOWN
    return WordReading(lemma, tags, cut, affixes.before + root + affixes.after)


def _after_lemma(form: str, lemma: str, tags: str) -> Affixes:
    shared = shared_letters(_plain(form), _plain(lemma))
    ending = form[len(lemma) :].lstrip(_APOSTROPHES) if shared and shared >= len(lemma) - 1 else ""
    return _merged((), (ending,), ((), split_tags(tags)), tags)


def _morphs(form: str, affixes: Affixes) -> list[str] | None:
    """As they are written. An apostrophe that the affixes lack goes with the morph before it."""
    start, end, before, after = 0, len(form), [], []
    for prefix in affixes.prefixes:
        before.append(piece := form[start : start + len(prefix)])
        if piece != prefix and _plain(piece) != _plain(prefix):
            return None
        start += len(prefix)
    for suffix in affixes.suffixes[::-1]:
        piece = suffix
        if not form.endswith(suffix, 0, end):
            marked = form[end - 1] in _APOSTROPHES and suffix[-1] not in _APOSTROPHES
            piece = form[end - len(suffix) - marked : end]
            if _plain(piece[: len(suffix)]) != _plain(suffix):
                return None
        after.append(piece)
        end -= len(piece)
    return [*before, form[start:end], *after[::-1]] if start < end else None


def _plain(text: str) -> str:
    return text.replace("İ", "i").lower().replace("ı", "i").replace("’", "'")
