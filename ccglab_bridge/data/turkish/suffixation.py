"""Standard Turkish suffixation, which checks and cuts the treebank's rows. No model runs it.

Suffixes are written with the archiphonemes of Göksel and Kerslake (2005, chapters 2, 3 and 8): `A` and `I`
harmonise, `D` and `C` lose their voice after a voiceless sound, and a letter in brackets stands only where it
keeps two vowels or two consonants apart.

>>> suffixed(Root("kitap", "kitab"), ["N", "SG", "PSS3S", "LOC", "COP.PST"])
('kitab', 'ı', 'nda', 'ydı')
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from ccglab_bridge.data.syllables import DEFAULT_VOWELS as VOWELS

POSSESSIVES = {
    "PSS1S": "(I)m", "PSS2S": "(I)n", "PSS3S": "(s)I", "PSS1P": "(I)mIz", "PSS2P": "(I)nIz", "PSS3P": "lArI",
}  # fmt: skip
CASES = {"ACC": "(y)I", "DAT": "(y)A", "LOC": "DA", "ABL": "DAn", "GEN": "(n)In", "INS": "(y)lA"}
SUFFIXES = POSSESSIVES | CASES | {
    "PL": "lAr",
    "CAUS": "DIr", "PASS": "Il", "RECP": "(I)ş", "REFL": "(I)n", "CELER": "(y)Iver",
    "POT": "(y)Abil", "NEG": "mA",
    "PST": "DI", "INFR": "mIş", "FUT": "(y)AcAk", "HAB": "(I)r", "PROG": "(I)yor", "IPFV": "mAktA",
    "OPT": "(y)A", "OBLIG": "mAlI", "COND": "sA",
    "COP": "DIr", "COP.PST": "(y)DI", "COP.INFR": "(y)mIş", "COP.COND": "(y)sA",
    "1SG": "(y)Im", "2SG": "sIn", "1PL": "(y)Iz", "2PL": "sInIz", "3PL": "lAr", "FORM": "Iz",
    "NFIN": "mAk", "MSDR": "mA", "MSDR.MAN": "(y)Iş",
    "PTCP.PRS": "(y)An", "PTCP.PST": "DIk", "PTCP.FUT": "(y)AcAk", "PTCP.INFR": "mIş", "PTCP.HAB": "(I)r",
    "CVB.SEQ": "(y)Ip", "CVB.MAN": "(y)ArAk", "CVB.TEMP": "(y)IncA", "CVB.SIM": "(y)ken", "CVB.DUR": "DIkçA",
    "CVB.PRIV": "mAdAn", "CVB.SINCE": "(y)AlI", "CVB.ASIF": "CAsInA",
    "N.AGT": "CI", "N.NESS": "lIk", "N.DIM": "CIk", "N.LANG": "CA", "N.DOER": "(y)IcI",
    "ADJ.WITH": "lI", "ADJ.PRIV": "sIz", "ADJ.FOR": "lIk", "ADJ.REL": "ki", "ADJ.ASSOC": "sAl",
    "ADJ.ORD": "(I)ncI", "ADJ.DISTR": "(ş)Ar", "ADV.MAN": "CA", "ADV.PRIV": "sIzIn",
    "V.MAKE": "lA", "V.ACQ": "lAn", "V.BCM": "lAş",
}  # fmt: skip
_SHORT_PERSONS = {"1SG": "m", "2SG": "n", "1PL": "k", "2PL": "nIz"}
# A suffix's shape after the tag that changes it.
_SHAPES_AFTER = {
    **dict.fromkeys(("PST", "COND", "COP.PST", "COP.COND"), _SHORT_PERSONS),
    "IMP": {"2SG": "", "3SG": "sIn", "2PL": "(y)In", "3PL": "sInlAr"},
    "OPT": {"1PL": "lIm"},
    "NEG": {"HAB": "z", "PTCP.HAB": "z"},
    "PL": {"PSS3P": "I"},
}
_AFTER_PRONOMINAL_N = {"ACC": "nI", "DAT": "nA", "LOC": "nDA", "ABL": "nDAn", "ADV.MAN": "nCA"}
_VOICELESS = "çfhkpsşt"
_VOICED = {"p": "b", "ç": "c", "t": "d", "k": "ğ", "g": "ğ"}
_HIGH_VOWEL = dict(zip("aâıeiîouûöü", "ıııiiiuuuüü", strict=True))
_FRONTED = {"ı": "i", "u": "ü"}


class Root(NamedTuple):
    """A lemma with what its spelling does not tell."""

    lemma: str
    before_vowel: str
    """`kitab`, `burn`, `hakk`. A verb loses its vowel only in the passive and reciprocal: `ayr-ıl`."""
    front: bool = False
    """Takes front vowels after a back one: `saat-i`."""
    aorist: str = "(I)r"
    causative: str = ""
    """`Ir`, `Ar` or `It`, where it is not the regular one."""
    pronominal_n: bool = False
    """Ends in an old possessive: `buzdolabı-na`."""


def possible_roots(lemma: str, verb: bool) -> Iterator[Root]:
    """Every way in which `lemma` could behave, the regular one first."""
    last, long = lemma[-1], syllable_count(lemma) > 1
    stems = [lemma, voiced(lemma)]
    if long and last in "pçk" and not verb:
        stems.reverse()
    if long and last not in VOWELS and lemma[-2] in "ıiuü" and lemma[-3] not in VOWELS:
        stems += [lemma[:-2] + last, voiced(lemma[:-2] + last)]
    if verb:
        aorists = ["(I)r"] if last in VOWELS else ["(I)r", "Ar"] if long else ["Ar", "(I)r"]
        for stem, aorist, causative in product(dict.fromkeys(stems), aorists, ("", "Ir", "Ar", "It")):
            # The verbs that voice their t are `et`, its compounds and a few of one syllable.
            is_voiced = stem.endswith("d") and last == "t"
            yield Root(lemma, stem, aorist="Ar" if is_voiced else aorist, causative=causative)
        return
    if not long and last not in VOWELS:
        stems += [lemma + last, voiced(lemma) + voiced(last)]
    for front, stem in product((False, True) if last in "bdfklprt" else (False,), dict.fromkeys(stems)):
        yield Root(lemma, stem, front)
    if last in "ıiuü":
        yield Root(lemma, lemma, pronominal_n=True)


def suffixed(root: Root, tags: Sequence[str]) -> tuple[str, ...]:
    """The stem and the suffixes of the word with these tags, of which the first is the part of speech."""
    tags = [tag for tag in tags if tag not in ("SG", "NOM")]
    morphs = [root.lemma]
    for at in range(1, len(tags)):
        if not (shape := _shape(root, morphs, tags, at)):
            continue
        high = _harmony(morphs, root.front)
        if tags[at] == "PROG" and morphs[-1][-1] in "ae":
            morphs[-1] = morphs[-1][:-1]
            high = _harmony(morphs, root.front)
        suffix = _spelled(shape, morphs[-1][-1], high)
        if len(morphs) == 1:
            morphs[0] = _stem(root, morphs[0], tags[at], suffix)
        elif suffix[0] in VOWELS and morphs[-1][-1] == "k":
            morphs[-1] = morphs[-1][:-1] + "ğ"
        morphs.append(suffix)
    return tuple(morphs)


def _shape(root: Root, morphs: Sequence[str], tags: Sequence[str], at: int) -> str:
    tag, before, after = tags[at], tags[at - 1], "".join(tags[at + 1 : at + 2])
    bare, last = len(morphs) == 1, morphs[-1][-1]
    if (before, tag) == ("NEG", "HAB") and after in ("1SG", "1PL"):
        return ""
    if tag == "1SG" and tuple(tags[at - 2 : at]) == ("NEG", "HAB"):
        return "m"
    if tag in _SHAPES_AFTER.get(before, ()):
        return _SHAPES_AFTER[before][tag]
    if tag in _AFTER_PRONOMINAL_N and (
        before in ("PSS3S", "PSS3P", "ADJ.REL") or (bare and root.pronominal_n)
    ):
        return _AFTER_PRONOMINAL_N[tag]
    match tag:
        case "POT" if after in ("NEG", "CVB.PRIV"):
            return "(y)A"
        case "HAB" | "PTCP.HAB" if bare:
            return root.aorist
        case "CAUS" if bare and root.causative:
            return root.causative
        case "CAUS" if last in VOWELS + "lr" and syllable_count("".join(morphs)) > 1:
            return "t"
        case "PASS" if last in VOWELS + "l":
            return "(I)n"
        case "ADJ.REL" if bare and root.lemma.endswith("ün"):
            return "kü"
        case "GEN" if bare and root.lemma in ("su", "akarsu", "ne"):
            return "yIn"
        case _ if bare and root.lemma in ("su", "akarsu") and tag in POSSESSIVES and tag != "PSS3P":
            return "yI" + POSSESSIVES[tag][3:].removeprefix("I")
    return SUFFIXES.get(tag, "")


def _stem(root: Root, stem: str, tag: str, suffix: str) -> str:
    if stem in ("de", "ye") and suffix[0] == "y" and tag not in CASES and not tag.startswith("COP"):
        return stem if stem == "de" and tag in ("CVB.SEQ", "CVB.TEMP", "MSDR.MAN", "2PL") else stem[0] + "i"
    if suffix[0] not in VOWELS or stem != root.lemma:
        return stem
    loses_vowel = len(root.before_vowel) < len(stem)
    if loses_vowel and not (tag in POSSESSIVES or tag in CASES or tag in ("PASS", "RECP")):
        return stem
    return root.before_vowel


@cache
def _spelled(shape: str, last: str, high: str) -> str:
    """`shape` after the letter `last`, where harmony calls for the high vowel `high`."""
    if shape[0] == "(":
        needed = (shape[1] == "I") != (last in VOWELS)
        shape = shape[1] * needed + shape[3:]
    spelled = ""
    for symbol in shape:
        voiceless = last in _VOICELESS
        choices = {"I": high, "A": "a" if high in "ıu" else "e", "D": "dt"[voiceless], "C": "cç"[voiceless]}
        last = choices.get(symbol, symbol)
        high = _HIGH_VOWEL.get(last, high)
        spelled += last
    return spelled


def _harmony(morphs: Sequence[str], front: bool) -> str:
    """The high vowel that the next suffix takes."""
    for at in reversed(range(len(morphs))):
        for letter in reversed(morphs[at]):
            if high := _HIGH_VOWEL.get(letter):
                return _FRONTED.get(high, high) if front and at == 0 else high
    return "i"


def voiced(stem: str) -> str:
    return stem[:-1] + ("g" if stem.endswith("nk") else _VOICED.get(stem[-1], stem[-1]))


def syllable_count(text: str) -> int:
    return sum(letter in VOWELS for letter in text)
