"""What the dictionary says of a lemma that its spelling does not, as principal parts: `kömüre`, `ömre`."""

import re
from collections.abc import Iterator

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.syllables import DEFAULT_VOWELS as VOWELS
from ccglab_bridge.data.turkish.dictionary import DictionaryEntry, entries
from ccglab_bridge.data.turkish.suffixation import Root, suffixed, syllable_count, voiced

_DATIVE, _LOCATIVE, _PLURAL, _AORIST = "N;SG;DAT", "N;SG;LOC", "N;PL;PSS3S;NOM", "V;HAB;3SG"
_IN_DOUBT = re.compile(r"(?:[pçtkgıiuü]|[aâouû]l|[ıiuü][lmnrszfğ])$")
"""A noun that ends so may have a quirk, and so needs its dative even if it has none."""
_OF_NOUNS = {"Voicing", "NoVoicing", "InverseHarmony", "LastVowelDrop", "Doubling", "CompoundP3sg"}
_HEAD = re.compile(r"Roots: *(?:\w+-)+(\w+)")


def principal_parts() -> list[Row]:
    return list(
        dict.fromkeys(row for entry in entries() if syllable_count(entry.lemma) for row in _parts(entry))
    )


def _parts(entry: DictionaryEntry) -> Iterator[Row]:
    lemma, kind, notes = entry
    marks = set(re.findall(r"\w+", notes))
    if kind == "V":
        is_low = "Aorist_A" in marks or (syllable_count(lemma) == 1 and "Aorist_I" not in marks)
        if lemma[-1] not in VOWELS and (is_low or syllable_count(lemma) == 1 or lemma.endswith("et")):
            stem = voiced(lemma) if "Voicing" in marks else lemma
            yield _row(Root(lemma, stem, aorist="Ar" if is_low else "(I)r"), _AORIST)
    elif kind == "N" and (marks & _OF_NOUNS or _IN_DOUBT.search(lemma)):
        front, is_compound = "InverseHarmony" in marks, "CompoundP3sg" in marks
        root = Root(lemma, _before_vowel(lemma, marks), front, pronominal_n=is_compound)
        yield _row(root, _DATIVE)
        if root.before_vowel != lemma or is_compound:
            yield _row(root, _LOCATIVE)
        if (head := _HEAD.search(notes)) and (at := lemma.rfind(head[1][:2])) > 0:
            # A compound loses its old possessive before the plural: cezaev-ler-i.
            bare = lemma[:at] + head[1]
            plural = _row(root._replace(lemma=bare, before_vowel=bare), _PLURAL, lemma)
            yield from (
                plural,
                Row(lemma, "N;PL;NOM", plural.form),
                Row(lemma, "N;SG;PSS3P;NOM", plural.form),
            )


def _before_vowel(lemma: str, marks: set[str]) -> str:
    """Unless it is marked, a long word voices its last stop, but not if it also takes front vowels."""
    stem = lemma[:-2] + lemma[-1] if "LastVowelDrop" in marks else lemma
    as_a_rule = lemma.endswith(("nk", "og")) or (
        syllable_count(lemma) > 1 and lemma[-1] in "pçtk" and "InverseHarmony" not in marks
    )
    if "Voicing" in marks or (as_a_rule and "NoVoicing" not in marks):
        stem = voiced(stem)
    return stem + stem[-1] * ("Doubling" in marks)


def _row(root: Root, tags: str, lemma: str = "") -> Row:
    return Row(lemma or root.lemma, tags, "".join(suffixed(root, tags.split(";"))))
