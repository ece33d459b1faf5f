"""A name for a slot, from the tags that fill it. Names are for readers; nothing is learned from them."""

import re
from collections import Counter
from itertools import chain

_TENSE = "PRS|PRES|PST|PAST|FUT|AOR|IMMED|HOD|RCT|RMT"
_ASPECT = "IPFV|PFV|PRF|PROG|PROSP|ITER|HAB"
_MOOD = "IND|SBJV|SUBJ|IMP|COND|OPT|OBLIG|POT|REAL|IRR|INFR|QUOT"
_FEATURES = {
    "num": "SG|PL|DU|TRI|PAUC",
    "poss": r"PSS\w*|POSS",
    "case": "NOM|ACC|ERG|ABS|DAT|GEN|LOC|ABL|INS|COM|VOC|PRT|PRIV|TRANS|FRML|ESS|ALL|TERM|IN|AT|ON",
    "agr": r"[1-4](SG|PL|DU|S|P)?|(NOM|ERG|ABS)\([1-4].*",
    "gender": "MASC|FEM|NEUT",
    "pol": "POS|NEG",
    "voice": "ACT|MID|PASS|ANTIP",
    "valency": "CAUS|RECP|REFL|APPL",
    "cop": "COP",
    "tense": _TENSE,
    "aspect": _ASPECT,
    "mood": _MOOD,
    "tam": f"{_TENSE}|{_ASPECT}|{_MOOD}|NFIN|PTCP|CVB|MSDR",
}
"""The dimensions of the UniMorph schema (Sylak-Glassman 2016), with some common variants of its tags."""
_MOST = 0.7


def slot_name(uses: Counter[str]) -> str:
    """The feature that most of the tags are values of, or else that of the commonest tag, or that tag."""
    features: Counter[str] = Counter()
    for tag, count in uses.items():
        features.update(dict.fromkeys(_features_of(tag), count))
    fitting = (name for name in (*_FEATURES, *features) if features[name] >= _MOST * uses.total())
    commonest = uses.most_common(1)[0][0]
    return next(chain(fitting, _features_of(commonest)), commonest.rstrip("(0123456789") or commonest)


def _features_of(tag: str) -> list[str]:
    if "=" in tag:
        return [tag.partition("=")[0]]
    named = [
        name for name, values in _FEATURES.items() if re.fullmatch(rf"({values})([.+(].*)?", tag.upper())
    ]
    return ["agr"] if "agr" in named else named
