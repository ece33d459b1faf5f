"""Zemberek's dictionary of Turkish (Akın and Akın 2007), from the `zeyrek` package."""

import re
from functools import cache
from typing import NamedTuple

from ccglab_bridge.data.orthography import turkish_lower
from ccglab_bridge.data.ready_texts import Listed
from ccglab_bridge.data.turkish.installed import installed_file
from ccglab_bridge.files import read_text

_FILES = ("master-dictionary", "non-tdk", "proper")
_ENTRY = re.compile(r"^([^\W\d]+)(?: +\[(?=.*\bP: *(\w+)|)(.*))?$", re.MULTILINE)
_CLASSES = {
    "": "N", "Noun": "N", "Adj": "ADJ", "Adv": "ADV", "Num": "NUM", "Pron": "PRO", "Det": "DET",
    "Conj": "CONJ", "Postp": "ADP", "Interj": "INTJ",
}  # fmt: skip
_INFINITIVES = ("mak", "mek")
_WITHOUT_CIRCUMFLEX = str.maketrans("âîû", "aiu")
_DERIVATIONS = [
    (re.compile(f"(.{{2,}}?)(?:{suffixes.replace('I', '[ıiuü]').replace('A', '[ae]')})"), bases, results)
    for suffixes, bases, results in (
        ("[cç]Ik?|lIk?|sIz|sAl|[cç]A|ki|lAr", "N ADJ ADV NUM", "N ADJ ADV"),
        ("lA[nş]?", "N ADJ", "V"),
        ("t|[dt]?Ir|Il|I?[nş]", "V", "V"),
        ("mA|y?Iş|y?IcI|y?An|mIş|mAz", "V", "N ADJ"),
    )
]
"""Some suffixes, with the classes that they take and make."""


class DictionaryEntry(NamedTuple):
    lemma: str
    """A verb stands as its bare stem."""
    kind: str
    """A name is a `PROPN`."""
    notes: str
    """Such as `A:Voicing, InverseHarmony`."""


@cache
def entries() -> list[DictionaryEntry]:
    """Many write no circumflex, so a word that has one also stands without it."""
    found = []
    for name in _FILES:
        text = read_text(installed_file("zeyrek", f"zeyrek/resources/tr/{name}.dict"))
        for word, kind, notes in _ENTRY.findall(text):
            if word[0].isupper():
                found.append(DictionaryEntry(turkish_lower(word), "PROPN", notes))
            elif kind in ("", "Verb") and word.endswith(_INFINITIVES):
                found.append(DictionaryEntry(word[: -len("mak")], "V", notes))
            elif kind in _CLASSES:
                found.append(DictionaryEntry(word, _CLASSES[kind], notes))
    written = {each[:2] for each in found}
    plain = (each._replace(lemma=each.lemma.translate(_WITHOUT_CIRCUMFLEX)) for each in found)
    return found + [each for each in plain if each[:2] not in written]


@cache
def listed_words() -> frozenset[Listed]:
    return frozenset([each[:2] for each in entries()])


def listed_roots() -> list[Listed]:
    """The common words that no suffix makes from another. With `kitapçı` listed, no analysis would cut it."""
    words = listed_words()
    return sorted(
        (lemma, kind)
        for lemma, kind in words
        if kind in ("N", "V", "ADJ", "ADV")
        and len(lemma) > 2
        and not any(
            (found[1], base) in words
            for pattern, bases, results in _DERIVATIONS
            if kind in results.split() and (found := pattern.fullmatch(lemma))
            for base in bases.split()
        )
    )


@cache
def only_names() -> frozenset[str]:
    words = listed_words()
    return frozenset({lemma for lemma, _ in words} - {lemma for lemma, kind in words if kind != "PROPN"})
