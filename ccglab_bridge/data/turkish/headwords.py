"""Lemmas as dictionaries and Universal Dependencies have them.

The ready model takes `hastalıklar` back to `hasta`, by `N.NESS`. In running text, it is the plural of the
noun `hastalık`. Causatives, passives, participles and `-ki` stay inflections.
"""

from functools import lru_cache

from ccglab_bridge.data.orthography import turkish_lower
from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.data.turkish.suffixation import possible_roots, suffixed

_NEW_WORDS = ("N.", "V.", "ADJ.", "ADV.", "RECP", "REFL")
_INFLECTIONS = ("ADJ.REL", "ADJ.ORD", "ADJ.DISTR")
_PERSONS = {"ben": "1", "biz": "1", "sen": "2", "siz": "2"}
_AUXILIARIES = dict.fromkeys(("mi", "mı", "mu", "mü"), "mi") | dict.fromkeys(
    ("ise", "idi", "imiş", "iken"), "i"
)


@lru_cache(1 << 16)
def headword(form: str, lemma: str, tags: str) -> WordReading:
    """UD's treebanks of Turkish also give the person of a noun or pronoun, and call a verb positive."""
    reading = _derived(form, lemma, tags)
    category, *rest = reading.tags.split(";")
    if category == "V":
        unsaid = ["POS"] * ("NEG" not in rest)
    else:
        unsaid = ["3"] if category == "N" else [_PERSONS.get(lemma, "3")] if category == "PRO" else []
    return reading._replace(tags=";".join((category, *unsaid, *rest)))


def _derived(form: str, lemma: str, tags: str) -> WordReading:
    """The stem up to the word's last derivation, with the tags that follow it."""
    parts = Tags(tags, ";").parts
    derivations = [
        at for at, tag in enumerate(parts) if at and tag.startswith(_NEW_WORDS) and tag not in _INFLECTIONS
    ]
    if derivations and len(lemma) > 1 and lemma.isalpha():
        last, plain = derivations[-1], turkish_lower(form)
        stems = [
            "".join(suffixed(root, parts[: last + 1]))
            for root in possible_roots(turkish_lower(lemma), parts[0] == "V")
        ]
        # The last letter may change before a suffix: hastalığı, başlıyor.
        stem = max(stems, key=lambda stem: (plain.startswith(stem), plain.startswith(stem[:-1])))
        if plain.startswith(stem[:-1]):
            category, dot, _ = parts[last].partition(".")
            return WordReading(stem, ";".join((category if dot else "V", *parts[last + 1 :])))
    if lemma in _AUXILIARIES and parts[0] != "N":
        return WordReading(_AUXILIARIES[lemma], ";".join(("AUX", *parts[1:])))
    return WordReading(lemma, tags)


def as_name(reading: WordReading) -> WordReading:
    return reading._replace(tags="PROPN" + reading.tags[1:]) if reading.tags.startswith("N;") else reading


def headwords(form: str, lemma: str, tags: str) -> list[WordReading]:
    """A noun with a capital may also be a name."""
    reading = headword(form, lemma, tags)
    return list(dict.fromkeys([reading, as_name(reading)])) if form[0].isupper() else [reading]
