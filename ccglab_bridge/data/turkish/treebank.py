"""The Turkish Web Treebank (Kayadelen, Öztürel and Bohnet 2020), from the `turkish-treebanks` package."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import metadata
from pathlib import Path

from ccglab_bridge.data.orthography import turkish_lower
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.syllables import DEFAULT_VOWELS
from ccglab_bridge.data.tables.conllu import Token, read_tokens
from ccglab_bridge.errors import BridgeError
from ccglab_bridge.files import read_text

_FILES = ("data/web.conllu", "data/wiki.conllu")
_SENTENCE = "# text = "
_PARTS_OF_SPEECH = {"NN": "N", "NNP": "N", "NOMP": "N", "VB": "V", "JJ": "ADJ", "RB": "ADV"}
_FUNCTION_WORDS = {"PRON": "PRO", "ADP": "ADP", "CONJ": "CONJ", "DET": "DET", "PRT": "PART", "NUM": "NUM"}

# The treebank's values in UniMorph's spelling, where UniMorph has one.
_TAGS = {
    "A3sg": "SG", "A3pl": "PL",
    "P1sg": "PSS1S", "P2sg": "PSS2S", "P3sg": "PSS3S", "P1pl": "PSS1P", "P2pl": "PSS2P", "P3pl": "PSS3P",
    "Bare": "NOM", "Nom": "NOM", "Acc": "ACC", "Dat": "DAT", "Loc": "LOC", "Abl": "ABL", "Gen": "GEN",
    "Ins": "INS", "Neg": "NEG",
    "Past": "PST", "Nar": "INFR", "Fut": "FUT", "Aor": "HAB", "Prog1": "PROG", "Prog2": "IPFV",
    "Imp": "IMP", "Opt": "OPT", "Nec": "OBLIG", "Desr": "COND",
    "PastCop": "COP.PST", "EvCop": "COP.INFR", "CndCop": "COP.COND", "GenCop": "COP",
    "V1sg": "1SG", "V2sg": "2SG", "V3sg": "3SG", "V1pl": "1PL", "V2pl": "2PL", "V3pl": "3PL",
}  # fmt: skip
_VERB_DERIVATIONS = {
    "Cau": "CAUS", "Pass": "PASS", "Able": "POT", "Inf": "NFIN", "Nonf": "MSDR",
    "PresPart": "PTCP.PRS", "PresNom": "PTCP.PRS", "PastPart": "PTCP.PST", "PastNom": "PTCP.PST",
    "FutPart": "PTCP.FUT", "FutNom": "PTCP.FUT", "After": "CVB.SEQ", "Ger": "CVB.MAN", "When": "CVB.TEMP",
}  # fmt: skip
_UNACCENTED = str.maketrans("çğıöşü", "cgiosu")
_ODD_SHARE = 0.02
_PLURAL = re.compile("l[ae]r")


def treebank_files() -> list[Path]:
    try:
        package = metadata.distribution("turkish-treebanks")
    except metadata.PackageNotFoundError:
        raise BridgeError("the treebank is missing; run: pip install turkish-treebanks") from None
    return [Path(str(package.locate_file(name))) for name in _FILES]


def treebank_sentences() -> list[str]:
    """The 4,851 sentences as they were written."""
    lines = (line for path in treebank_files() for line in read_text(path).split("\n"))
    return [line.removeprefix(_SENTENCE) for line in lines if line.startswith(_SENTENCE)]


@cache
def treebank_rows(derived_verbs: bool = False) -> tuple[Row, ...]:
    """A row for each token of an underived word, in text order: `ev`, `N;PL;PSS1P;ABL`, `Evlerimizden`.

    A verb's lemma is its bare stem, and its tags read `V;NEG;PROG;COP.PST;1SG`. `derived_verbs` adds
    voices, participles and converbs: `oku`, `V;PTCP.PST;PSS1S`, `okuduğum`.
    """
    return tuple(row for word in _words() if (derived_verbs or len(word) == 1) and (row := _row(word)))


def analyser_rows() -> list[Row]:
    """The rows for the ready model: with derived verbs, and without the web's typing slips."""
    rows = [_as_noun(row) for row in treebank_rows(derived_verbs=True) if not _lacks_accents(row)]
    endings = {row: ending for row in set(rows) if (ending := _ending(row))}
    types, per_tag = Counter(endings.values()), Counter(tag for tag, _ in endings.values())
    odd = {row for row, ending in endings.items() if types[ending] < _ODD_SHARE * per_tag[ending[0]]}
    return [row for row in rows if row not in odd]


def _as_noun(row: Row) -> Row:
    """Postpositions such as `içinde` inflect as nouns do; the others have no case."""
    first, *tags = row.tags.parts
    if first != "ADP":
        return row
    number = ["SG"] if {"SG", "PL"}.isdisjoint(tags) else []
    return Row(row.lemma, "ADP" if set(tags) <= {"NOM"} else ";".join(["N", *number, *tags]), row.form)


def _ending(row: Row) -> tuple[str, str] | None:
    """The last suffix's tag and last letter, with vowels alike: an accusative in -m is a slip."""
    tags = [tag for tag in row.tags.parts[1:] if tag not in ("SG", "NOM", "3SG")]
    letter = turkish_lower(row.form)[-1]
    return (
        (tags[-1], "V" if letter in DEFAULT_VOWELS else letter)
        if tags and tags[-2:] != ["IMP", "2SG"]
        else None
    )


def _lacks_accents(row: Row) -> bool:
    # The lemma's last letter may change by rule: ağaç, ağacı.
    pairs = zip(turkish_lower(row.lemma)[:-1], turkish_lower(row.form), strict=False)
    return any(
        own != typed and own.translate(_UNACCENTED) == typed.translate(_UNACCENTED) for own, typed in pairs
    )


def _words() -> Iterator[list[Token]]:
    """The treebank makes a token of the root and of each derivation."""
    for path in treebank_files():
        word = []
        for token in read_tokens(read_text(path), path):
            word.append(token)
            if not token.joins_next:
                yield word
                word = []


def _row(word: Sequence[Token]) -> Row | None:
    root, form = word[0], "".join(token.form for token in word)
    part_of_speech = _PARTS_OF_SPEECH.get(root.xpos) or _FUNCTION_WORDS.get(root.upos)
    if not (root.lemma and root.lemma.isalpha() and part_of_speech):
        return None
    tags = [part_of_speech]
    for token in word:
        for name, _, value in (feature.partition("=") for feature in token.features):
            if name == "Derivation" and token is not root:
                if part_of_speech != "V" or value not in _VERB_DERIVATIONS:
                    return None
                tags.append(_VERB_DERIVATIONS[value])
            elif value in _TAGS:
                tags.append(_TAGS[value])
    if len(word) > 1:
        tags = [tag for tag in tags if tag not in ("SG", "NOM")]
    # The treebank also marks agreement that only the sentence shows, and calls a final noun a predicate.
    plurals = len(_PLURAL.findall(form[len(root.lemma) :].lower()))
    if "3PL" in tags and plurals <= ("PL" in tags or "PSS3P" in tags):
        tags[tags.index("3PL")] = "3SG"
    if word[-1].xpos == "NOMP" and "3SG" in tags:
        tags.remove("3SG")
    return Row(root.lemma, ";".join(tags), form) if len(set(tags)) == len(tags) else None
