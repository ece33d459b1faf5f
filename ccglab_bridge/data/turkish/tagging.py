"""The ready model's tags for a word of the treebank: one for each suffix, in the suffixes' order."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import TypeAlias

from ccglab_bridge.data.orthography import turkish_lower
from ccglab_bridge.data.tables.conllu import Token
from ccglab_bridge.data.turkish.suffixation import CASES, POSSESSIVES
from ccglab_bridge.data.turkish.treebank import FEATURE_TAGS, part_of_speech

Bundles: TypeAlias = tuple[tuple[str, ...], ...]

_DERIVATIONS = {
    "Cau": "CAUS", "Pass": "PASS", "Haste": "CELER", "Able": "POT", "Inf": "NFIN", "Nonf": "MSDR",
    "PresPart": "PTCP.PRS", "PresNom": "PTCP.PRS", "PastPart": "PTCP.PST", "PastNom": "PTCP.PST",
    "FutPart": "PTCP.FUT", "FutNom": "PTCP.FUT", "After": "CVB.SEQ", "Ger": "CVB.MAN", "When": "CVB.TEMP",
    "Rcp": "RECP", "Rfx": "REFL", "PerPart": "PTCP.INFR", "PerNom": "PTCP.INFR", "AorPart": "PTCP.HAB",
    "AorNom": "PTCP.HAB", "While": "CVB.SIM", "As": "CVB.DUR",
    "Agt": "N.AGT", "Ness": "N.NESS", "For": "ADJ.FOR", "Dim": "N.DIM", "Lang": "N.LANG", "Inh": "N.DOER",
    "With": "ADJ.WITH", "From": "ADJ.WITH", "Wout": "ADJ.PRIV", "Rel": "ADJ.REL", "Rtd": "ADJ.ASSOC",
    "Ly": "ADV.MAN", "Act": "ADV.MAN", "By": "ADV.MAN", "Of": "ADV.MAN", "Coll": "ADV.MAN",
    "Make": "V.MAKE", "Acq": "V.ACQ", "Bcm": "V.BCM",
}  # fmt: skip
_OWN_TAGS = FEATURE_TAGS | {"Ord": "ADJ.ORD", "Dist": "ADJ.DISTR"}
_OTHER_WORDS = {"WRB": "ADV", "UH": "INTJ"}
_CATEGORIES = ("N.", "V.", "ADJ.", "ADV.")
_NOMINAL = {"PL", *POSSESSIVES, *CASES}
# Where the treebank's label covers two suffixes, or marks agreement that only the sentence shows.
_RELABELLINGS = [
    (re.compile(old), new)
    for old, new in (
        (r";3PL(;COP.*)?$", r"\1;3SG"),
        (r"NEG;CVB\.MAN", "CVB.PRIV"),
        (r"MSDR", "MSDR.MAN"),
        (r"IMP;2PL", "IMP;2PL;FORM"),
        (r"NFIN;ADJ\.PRIV", "NFIN;ADV.PRIV"),
        (r"^N;PSS3S", "N"),
        (r"PASS", "PASS;PASS"),
        (r"CAUS", "CAUS;CAUS"),
        (r"COP;([12]..)$", r"\1;COP"),
        (r"ADV\.MAN", "PL;ADV.MAN"),
    )
]


def possible_tags(word: Sequence[Token], adjectives: Collection[str]) -> Bundles:
    """The treebank's own tags, then what else its labels may stand for; none for a rare derivation.

    Args:
        word: The root and each derivation.
        adjectives: Lemmas that are adjectives, though the treebank calls them nouns before a suffix.
    """
    root = word[0]
    category = part_of_speech(root) or _OTHER_WORDS.get(root.xpos, "")
    labels = tuple([(token.feats, token.xpos) for token in word])
    return _possible_tags(category, labels, turkish_lower(root.lemma) in adjectives)


@cache
def _possible_tags(category: str, labels: tuple[tuple[str, str], ...], adjective: bool) -> Bundles:
    """`labels` has the FEATS and XPOS of the root and of each derivation."""
    tags = [category]
    for at, (feats, xpos) in enumerate(labels):
        for name, _, value in (feature.partition("=") for feature in feats.split("|")):
            if name == "Derivation" and at:
                is_noun = value == "For" and xpos != "JJ"
                tags.append("N.NESS" if is_noun else _DERIVATIONS.get(value, ""))
            elif value in _OWN_TAGS and _OWN_TAGS[value] not in ("SG", "NOM"):
                tags.append(_OWN_TAGS[value])
    if not all(tags):
        return ()
    inflected = not _NOMINAL.isdisjoint(tags[1:2])
    if tags[0] == "ADP" and inflected:
        tags[0] = "N"
    elif tags[0] == "N" and not inflected and adjective:
        tags[0] = "ADJ"
    own = ";".join(tags)
    bundles = dict.fromkeys([own, *(old.sub(new, own, count=1) for old, new in _RELABELLINGS)])
    _, last_xpos = labels[-1]
    silent = ";3SG(?=;)" if last_xpos == "VB" else ";3SG"
    return tuple(tuple(with_silent_tags(re.sub(silent, "", each).split(";"))) for each in bundles)


def with_silent_tags(tags: Sequence[str]) -> list[str]:
    """`tags` with `SG` and `NOM` in the places where the ready model writes them.

    A noun or pronoun has a number and a case, unless a derivation follows its bare stem. Other words have
    them once they take a noun's suffix, and a verb's non-finite forms never do.
    """
    starts = [at for at, tag in enumerate(tags) if at == 0 or tag.startswith(_CATEGORIES)]
    full: list[str] = []
    for start, end in zip(starts, [*starts[1:], len(tags)], strict=True):
        head, *rest = tags[start:end]
        category = head.partition(".")[0]
        nominal = [tag for tag in rest if tag in _NOMINAL]
        if category != "V" and (nominal or (category in ("N", "PRO") and (rest or end == len(tags)))):
            number = [] if "PL" in nominal else ["SG"]
            case = ["NOM"] if CASES.keys().isdisjoint(nominal) else []
            rest = [*number, *nominal, *case, *(tag for tag in rest if tag not in _NOMINAL)]
        full += [head, *rest]
    return full
