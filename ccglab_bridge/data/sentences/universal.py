"""Tags as Universal Dependencies writes them, and as Leipzig's glosses do.

UniMorph's tags are mostly Leipzig's labels already, so one table leads from both to UD and back.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from ccglab_bridge.data.sentences.glosses import one_morpheme
from ccglab_bridge.data.tags import Tags

PARTS_OF_SPEECH = frozenset(
    [
        "ADJ",
        "ADP",
        "ADV",
        "AUX",
        "CCONJ",
        "DET",
        "INTJ",
        "NOUN",
        "NUM",
        "PART",
        "PRON",
        "PROPN",
        "PUNCT",
        "SCONJ",
        "SYM",
        "VERB",
        "X",
    ]
)
_OTHER_NAMES = {"N": "NOUN", "V": "VERB", "PRO": "PRON", "CONJ": "CCONJ", "COMP": "SCONJ", "ART": "DET"}

# A feature, then `LABEL:Value` for each of its values. The first label of a value is its gloss.
_TABLE = """
Abbr ABBR:Yes
Aspect PFV:Perf IPFV:Imp PROG:Prog HAB:Hab PROSP:Prosp ITER:Iter
Case NOM:Nom ACC:Acc ERG:Erg ABS:Abs DAT:Dat GEN:Gen LOC:Loc ABL:Abl INS:Ins COM:Com VOC:Voc ESS:Ess PRT:Par
Case TRANS:Tra PRIV:Abe TERM:Ter BEN:Ben EQTV:Equ INE:Ine ILL:Ill ELA:Ela ADE:Ade ALL:All SUPE:Sup SUBL:Sub
Case DEL:Del
Case IN+ESS:Ine IN+ALL:Ill IN+ABL:Ela AT+ESS:Ade AT+ALL:All AT+ABL:Abl ON+ESS:Sup ON+ALL:Sub ON+ABL:Del
Definite DEF:Def INDF:Ind
Degree CMPR:Cmp SPRL:Sup
Evident NFH:Nfh INFR:Nfh
Gender M:Masc F:Fem NEUT:Neut MASC:Masc FEM:Fem
Mood IND:Ind IMP:Imp COND:Cnd SBJV:Sub OPT:Opt POT:Pot OBLIG:Nec QUOT:Qot
Number SG:Sing PL:Plur DU:Dual
NumType ORD:Ord DISTR:Dist
Person 1:1 2:2 3:3
Polarity NEG:Neg POS:Pos
Polite FORM:Form
Reflex REFL:Yes
Tense PRS:Pres PST:Past FUT:Fut
VerbForm INF:Inf NFIN:Inf PTCP:Part CVB:Conv MSDR:Vnoun
Voice ACT:Act PASS:Pass CAUS:Cau RECP:Rcp MID:Mid ANTIP:Antip
"""
_PAIRS = [
    (label, f"{name}={value}")
    for name, *entries in map(str.split, _TABLE.strip().split("\n"))
    for label, value in (entry.split(":") for entry in entries)
]
_FEATURES = dict(_PAIRS)
_LABELS = {feature: label for label, feature in reversed(_PAIRS)}
# What a glosser leaves unsaid: the unmarked values, and the classes of words.
_UNSAID = re.compile(
    r"SG|NOM|POS|IND|ACT|VerbForm=Fin|Degree=Pos|Evident=Fh|.*=None|(Pron|Adp|Num)Type=.*|Typo=.*|Foreign=.*"
)
_AGREEMENT = re.compile(r"(PSS)?([123])(SG|PL|DU|S|P)")
_NUMBERS = {"S": "SG", "P": "PL"}
_UD_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=.+")
_REMEMBERED = 1 << 14
_is_feature = lru_cache(_REMEMBERED)(_UD_FEATURE.fullmatch)


def part_of_speech(tag: str) -> str | None:
    return tag if tag in PARTS_OF_SPEECH else _OTHER_NAMES.get(tag)


@lru_cache(_REMEMBERED)
def split_tags(tags: str) -> tuple[str, ...]:
    """A bundle's tags. SIGMORPHON 2016's `case=DAT` is `DAT`."""
    parts = Tags(tags, "|" if _UD_FEATURE.fullmatch(tags) else None).features
    return tuple(map(_without_name, parts))


def _without_name(tag: str) -> str:
    return tag if _UD_FEATURE.fullmatch(tag) else tag.rpartition("=")[2]


@lru_cache(_REMEMBERED)
def universal_tags(tags: str) -> tuple[str, str]:
    """UPOS and FEATS: `N;PL;PSS1S` is `NOUN` and `Number=Plur|Number[psor]=Sing|Person[psor]=1`.

    A tag that UD has no name for is left out. Where two give one feature, the later holds.
    """
    upos, *own = tags.split("|")
    if upos not in PARTS_OF_SPEECH or not all(map(_is_feature, own)):
        parts = split_tags(tags)
        upos = next(filter(None, (part_of_speech(tag.partition(".")[0]) for tag in parts)), "X")
        own = [feature for tag in parts for feature in _features(tag)]
    features = {feature.partition("=")[0]: feature for feature in own}
    return upos, "|".join(features[name] for name in sorted(features, key=str.lower)) or "_"


def _features(tag: str) -> list[str]:
    if _UD_FEATURE.fullmatch(tag):
        return [tag]
    features = []
    for label in tag.upper().split("."):
        if found := _AGREEMENT.fullmatch(label):
            layer = "[psor]=" if found[1] else "="
            own = _FEATURES[found[2]], _FEATURES[_NUMBERS.get(found[3], found[3])]
            features += [feature.replace("=", layer) for feature in own]
        elif label in _FEATURES:
            features.append(_FEATURES[label])
    return features


@lru_cache(_REMEMBERED)
def is_nominal(tags: str) -> bool:
    upos, feats = universal_tags(tags)
    return upos in ("NOUN", "PROPN") or (upos != "PRON" and "Case=" in feats)


@lru_cache(_REMEMBERED)
def leipzig_label(tags: Sequence[str], of_a_noun: bool) -> str:
    """The gloss of one morph's tags: `Number[psor]=Sing` with `Person[psor]=1` is `POSS.1SG`.

    That a noun is in the third person goes without saying.
    """
    labels: list[str] = []
    agreement: dict[str, dict[str, str]] = {}
    for tag in map(_without_name, tags):
        name, _, value = tag.rpartition("=")
        feature, _, layer = name.removesuffix("]").partition("[")
        if part_of_speech(tag) or (_UNSAID.fullmatch(tag) and tag != "SG"):
            continue
        label = _LABELS.get(f"{feature}={value}", value.upper()) if name else tag
        if (found := _AGREEMENT.fullmatch(label)) and found[1]:
            labels.append(f"POSS.{found[2]}{_NUMBERS.get(found[3], found[3])}")
        elif feature in ("Person", "Number") or label in ("1", "2", "3", "SG", "PL"):
            agreement.setdefault(layer, {})["person" if label.isdigit() else "number"] = label
        elif not _UNSAID.fullmatch(label):
            labels.append(feature.upper() if label == "YES" else label)
    persons = []
    for layer, values in sorted(agreement.items()):
        person = values.get("person", "")
        label = ("" if of_a_noun and not layer and person == "3" else person) + values.get("number", "")
        if layer or label not in ("", "SG"):
            persons.append({"": "", "psor": "POSS."}.get(layer, layer.upper() + ".") + label)
    return one_morpheme(".".join([*persons, *labels] if of_a_noun else [*labels, *persons]))
