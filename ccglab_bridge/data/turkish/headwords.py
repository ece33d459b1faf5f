"""Lemmas as dictionaries and Universal Dependencies have them.

The ready model takes `hastalıklar` back to `hasta`, by `N.NESS`. In running text, it is the plural of the
noun `hastalık`. So are the listed causatives that have a short suffix, whose meanings have often drifted:
`anlat` is "tell". Those in `-DIr`, passives, participles and `-ki` stay inflections.
"""

from collections.abc import Sequence
from functools import lru_cache

from ccglab_bridge.data.orthography import turkish_lower
from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.data.turkish.dictionary import listed_words
from ccglab_bridge.data.turkish.suffixation import SUFFIXES, possible_roots, suffixed

_NEW_WORDS = ("N.", "V.", "ADJ.", "ADV.", "RECP", "REFL", "CAUS")
_INFLECTIONS = ("ADJ.REL", "ADJ.ORD", "ADJ.DISTR")
_PERSONS = {"ben": "1", "biz": "1", "sen": "2", "siz": "2"}
_AUXILIARIES = dict.fromkeys(("mi", "mı", "mu", "mü"), "mi") | dict.fromkeys(
    ("ise", "idi", "imiş", "iken"), "i"
)


_REMEMBERED = 1 << 14


def headwords(form: str, lemma: str, tags: str) -> list[WordReading]:
    """A noun with a capital may also be a name."""
    reading = headword(form, lemma, tags)
    return list(dict.fromkeys([reading, as_name(reading)])) if form[0].isupper() else [reading]


def as_name(reading: WordReading) -> WordReading:
    return reading._replace(tags="PROPN" + reading.tags[1:]) if reading.tags.startswith("N;") else reading


def headword(form: str, lemma: str, tags: str) -> WordReading:
    """The stem up to the word's last derivation, with the tags that follow it."""
    for end, category in _derivations(tags):
        parts = tags.split(";")
        stem = _stem(form, lemma, parts[:end])
        if stem and (parts[end - 1] != "CAUS" or _is_own_verb(stem, _stem(form, lemma, parts[: end - 1]))):
            return _reading(stem, ";".join((category, *parts[end:])))
    category, mark, rest = tags.partition(";")
    if lemma in _AUXILIARIES and category != "N":
        return _reading(_AUXILIARIES[lemma], "AUX" + mark + rest)
    return _reading(lemma, tags)


def _is_own_verb(causative: str, base: str) -> bool:
    return len(causative) < len(base + SUFFIXES["CAUS"]) and (causative, "V") in listed_words()


@lru_cache(_REMEMBERED)
def _derivations(tags: str) -> list[tuple[int, str]]:
    """How many tags each ends after, and the part of speech that it makes; the last first."""
    return [
        (end, tag.partition(".")[0] if "." in tag else "V")
        for end, tag in enumerate(tags.split(";"), 1)
        if tag.startswith(_NEW_WORDS) and tag not in _INFLECTIONS
    ][::-1]


def _reading(lemma: str, tags: str) -> WordReading:
    """UD's treebanks of Turkish also give the person of a noun or pronoun, and call a verb positive."""
    category, mark, rest = tags.partition(";")
    if category == "V":
        unsaid = "" if "NEG" in rest else ";POS"
    else:
        unsaid = ";3" if category == "N" else ";" + _PERSONS.get(lemma, "3") if category == "PRO" else ""
    return WordReading(lemma, category + unsaid + mark + rest)


def _stem(form: str, lemma: str, tags: Sequence[str]) -> str:
    """The lemma with these suffixes; nothing, if the form does not begin so."""
    plain, stems = turkish_lower(form), _stems(turkish_lower(lemma), tuple(tags))
    # The last letter may change before a suffix: hastalığı, başlıyor.
    return next((stem for end in (None, -1) for stem in stems if plain.startswith(stem[:end])), "")


@lru_cache(_REMEMBERED)
def _stems(lemma: str, tags: tuple[str, ...]) -> tuple[str, ...]:
    roots = possible_roots(lemma, tags[0] == "V") if len(lemma) > 1 and lemma.isalpha() else ()
    return tuple(dict.fromkeys("".join(suffixed(root, tags)) for root in roots))
