"""The Turkish Web Treebank (Kayadelen, Öztürel and Bohnet 2020), from the `turkish-treebanks` package."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables.conllu import Token, read_conllu
from ccglab_bridge.data.text import tidy
from ccglab_bridge.data.turkish.installed import installed_file
from ccglab_bridge.files import read_text

_FILES = ("data/web.conllu", "data/wiki.conllu")
_SENTENCE = "# text = "
_PARTS_OF_SPEECH = {"NN": "N", "NNP": "N", "NOMP": "N", "VB": "V", "JJ": "ADJ", "RB": "ADV"}
_FUNCTION_WORDS = {"PRON": "PRO", "ADP": "ADP", "CONJ": "CONJ", "DET": "DET", "PRT": "PART", "NUM": "NUM"}

# The treebank's values in UniMorph's spelling, where UniMorph has one.
FEATURE_TAGS = {
    "A3sg": "SG", "A3pl": "PL",
    "P1sg": "PSS1S", "P2sg": "PSS2S", "P3sg": "PSS3S", "P1pl": "PSS1P", "P2pl": "PSS2P", "P3pl": "PSS3P",
    "Bare": "NOM", "Nom": "NOM", "Acc": "ACC", "Dat": "DAT", "Loc": "LOC", "Abl": "ABL", "Gen": "GEN",
    "Ins": "INS", "Neg": "NEG",
    "Past": "PST", "Nar": "INFR", "Fut": "FUT", "Aor": "HAB", "Prog1": "PROG", "Prog2": "IPFV",
    "Imp": "IMP", "Opt": "OPT", "Nec": "OBLIG", "Desr": "COND",
    "PastCop": "COP.PST", "EvCop": "COP.INFR", "CndCop": "COP.COND", "GenCop": "COP",
    "V1sg": "1SG", "V2sg": "2SG", "V3sg": "3SG", "V1pl": "1PL", "V2pl": "2PL", "V3pl": "3PL",
}  # fmt: skip
_PLURAL = re.compile("l[ae]r")


def treebank_files() -> list[Path]:
    return [installed_file("turkish-treebanks", name) for name in _FILES]


def treebank_sentences() -> list[str]:
    """The 4,851 sentences as they were written."""
    lines = (line for path in treebank_files() for line in read_text(path).split("\n"))
    return [line.removeprefix(_SENTENCE) for line in lines if line.startswith(_SENTENCE)]


@cache
def treebank_rows() -> tuple[Row, ...]:
    """A row for each token of an underived word, in text order: `ev`, `N;PL;PSS1P;ABL`, `Evlerimizden`.

    A verb's lemma is its bare stem, and its tags read `V;NEG;PROG;COP.PST;1SG`.
    """
    words = (word for sentence in treebank_words() for word in sentence)
    return tuple(row for word in words if len(word) == 1 and (row := _row(word[0])))


@cache
def treebank_words() -> list[list[Sequence[Token]]]:
    """Each sentence's words. The treebank makes a token of the root and of each derivation."""
    return [
        list(_grouped(each.tokens)) for path in treebank_files() for each in read_conllu(path) if each.tokens
    ]


def _grouped(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    word = []
    for token in tokens:
        form, lemma = tidy(token.form), tidy(token.lemma)
        word.append(
            token if (form, lemma) == (token.form, token.lemma) else replace(token, form=form, lemma=lemma)
        )
        if not token.joins_next:
            yield word
            word = []


def part_of_speech(root: Token) -> str | None:
    return _PARTS_OF_SPEECH.get(root.xpos) or _FUNCTION_WORDS.get(root.upos)


def _row(token: Token) -> Row | None:
    category = part_of_speech(token)
    if not (token.lemma and token.lemma.isalpha() and category):
        return None
    values = (feature.partition("=")[2] for feature in token.features)
    tags = [category, *(FEATURE_TAGS[value] for value in values if value in FEATURE_TAGS)]
    # The treebank also marks agreement that only the sentence shows, and calls a final noun a predicate.
    plurals = len(_PLURAL.findall(token.form[len(token.lemma) :].lower()))
    if "3PL" in tags and plurals <= ("PL" in tags or "PSS3P" in tags):
        tags[tags.index("3PL")] = "3SG"
    if token.xpos == "NOMP" and "3SG" in tags:
        tags.remove("3SG")
    return Row(token.lemma, ";".join(tags), token.form) if len(set(tags)) == len(tags) else None
