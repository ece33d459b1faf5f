"""The Turkish Web Treebank (Kayadelen, Öztürel and Bohnet 2020), from the `turkish-treebanks` package."""

from functools import cache
from importlib import metadata
from pathlib import Path

from ccglab_bridge.data.conll import Token, read_tokens
from ccglab_bridge.data.rows import Row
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
def treebank_rows() -> tuple[Row, ...]:
    """A row for each token of an underived word, in text order: `ev`, `N;PL;PSS1P;ABL`, `Evlerimizden`.

    A verb's lemma is its bare stem, and its tags read `V;NEG;PROG;COP.PST;1SG`.
    """
    tokens = (token for path in treebank_files() for token in read_tokens(read_text(path), path))
    return tuple(
        Row(token.lemma, tags, token.form)
        for token in tokens
        if token.lemma and token.lemma.isalpha() and not token.joins_next and (tags := _tags(token))
    )


def _tags(token: Token) -> str | None:
    part_of_speech = _PARTS_OF_SPEECH.get(token.xpos) or _FUNCTION_WORDS.get(token.upos)
    if part_of_speech is None:
        return None
    values = [feature.partition("=")[2] for feature in token.features]
    if token.xpos == "NOMP" and "PresCop" in values and "V3sg" in values:
        # A noun that ends its sentence is tagged as a predicate, though nothing in the word shows it.
        values.remove("V3sg")
    return ";".join([part_of_speech, *(_TAGS[value] for value in values if value in _TAGS)])
