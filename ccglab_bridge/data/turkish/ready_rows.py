"""The rows of the ready `turkish` model: the treebank's standard words, and a table for what it lacks.

The web is full of slips (`diecemm`, `gidicem`, `gunde`), and a model remembers its rows. So each lemma gets
the one behaviour that spells most of its words, and a word is kept only if that spells it from its tags.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ccglab_bridge.data.orthography import turkish_lower
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.data.tables.conllu import Token
from ccglab_bridge.data.turkish.dictionary import listed_words
from ccglab_bridge.data.turkish.suffixation import Root, possible_roots, suffixed
from ccglab_bridge.data.turkish.tagging import Bundles, possible_tags
from ccglab_bridge.data.turkish.treebank import treebank_words
from ccglab_bridge.data.turkish.writing import CONVENTIONS
from ccglab_bridge.files import shipped

# Verbs made with these have meanings of their own, and dictionaries list them: temizle, anlaş.
_NEW_VERBS = {"V.MAKE", "V.ACQ", "V.BCM", "RECP", "REFL"}
_CLOSED_CLASSES = ("PRO", "PART")
_CITED = ("N;SG;NOM", "ADJ", "V;IMP;2SG")
_NAME_ODDS = 10
# Irak'a is said ırağa. A learner does not see the apostrophe, and would learn that such stops stay.
_VOICED_IN_SPEECH = re.compile("[pçk]'[aeıioöuü]")


class _Word(NamedTuple):
    lemma: str
    readings: Bundles
    form: str
    """As written for a name, and otherwise in lower case without an apostrophe."""

    @property
    def is_name(self) -> bool:
        return self.form[0].isupper()


@cache
def ready_rows() -> tuple[Row, ...]:
    """Every row has segments, and a row is repeated as often as the treebank has its word."""
    written = read_table(shipped("grammars") / "turkish-supplement.tsv")
    closed: dict[str, Row] = {}
    for row in written:
        if row.tags.part_of_speech in _CLOSED_CLASSES:
            closed.setdefault(row.form, row)
    rows, words = list(written), Counter[_Word]()
    tokens = [word for sentence in treebank_words() for word in sentence]
    adjectives, names = _adjectives(tokens), _names(tokens)
    for word in tokens:
        root, form = word[0], "".join(token.form for token in word)
        if root.upos in ("PRON", "PRT", "VERB") and root.xpos != "VB" and turkish_lower(form) in closed:
            rows.append(closed[turkish_lower(form)])
        elif root.upos == "PUNCT" and len(form) == 1:
            rows.append(Row(form, "PUNCT", form, (form,)))
        elif root.lemma and root.lemma.isalpha() and (readings := possible_tags(word, adjectives)):
            named = root.xpos == "NNP" or root.lemma in names
            if named and not form[0].isupper():
                continue
            spelled = form.replace("’", "'") if named else plain_form(form)
            words[_Word(turkish_lower(root.lemma), readings, spelled)] += 1
    # The treebank takes some forms of pronouns for lemmas: benim, bunlar.
    forms = closed.keys() - {row.lemma for row in closed.values()}
    kept = {word: n for word, n in words.items() if word.readings[0][0] != "PRO" or word.lemma not in forms}
    return (*rows, *_standard_rows(kept, written))


def _names(words: Sequence[Sequence[Token]]) -> set[str | None]:
    """The lemmas that are names, but for a stray token."""
    common = Counter(word[0].lemma for word in words if word[0].xpos != "NNP" and word[0].form.islower())
    named = Counter(
        word[0].lemma for word in words if word[0].xpos == "NNP" or _is_abbreviation(word[0].form)
    )
    return {lemma for lemma, count in named.items() if count > _NAME_ODDS * common[lemma]}


def _is_abbreviation(text: str) -> bool:
    return text.isupper() and CONVENTIONS.spoken_as(text.rstrip("'")) is not None


def _adjectives(words: Sequence[Sequence[Token]]) -> set[str]:
    """The lemmas that stand as adjectives more often than as plain nouns."""
    uses = Counter((word[0].lemma, word[0].xpos) for word in words if len(word) == 1)
    return {lemma for (lemma, tag), n in uses.items() if lemma and tag == "JJ" and n > uses[lemma, "NN"]}


def plain_form(form: str) -> str:
    """In lower case and without apostrophes, as rows and treebank words are matched."""
    return turkish_lower(form).replace("'", "").replace("’", "")


def _standard_rows(words: Mapping[_Word, int], written: Sequence[Row]) -> Iterator[Row]:
    trusted: dict[tuple[str, bool], list[_Word]] = defaultdict(list)
    for row in written:
        word = _Word(row.lemma, (row.tags.parts,), row.form)
        if not word.is_name and row.tags.part_of_speech not in _CLOSED_CLASSES:
            trusted[row.lemma, row.tags.part_of_speech == "V"].append(word)
    by_lemma: dict[tuple[str, bool], list[_Word]] = defaultdict(list)
    for word in words:
        if len(word.lemma) > 1 or word.lemma == "o":
            by_lemma[word.lemma, word.readings[0][0] == "V"].append(word)
    for (lemma, verb), group in by_lemma.items():
        common = [word for word in group if not word.is_name]
        root = _likeliest_root(lemma, verb, trusted[lemma, verb], common)
        cited = [] if common or trusted[lemma, verb] else _cited_row(lemma)
        yield from cited
        for word in group:
            # A name that is also a common word needs a lemma of its own: Deniz'e, denize.
            also_common = word.is_name and bool(common or cited or trusted[lemma, verb])
            if found := _row(word, root):
                stem = word.form[: len(lemma)]
                head = stem if also_common or stem.isupper() else lemma
                yield from [Row(head, found.tags, found.form, found.segments)] * words[word]
                yield from _as_own_verb(found)


def _cited_row(lemma: str) -> list[Row]:
    """For a common word that the treebank has only as a name. Otherwise `aslan` would give `Aslan'a`."""
    bundles = [tags for tags in _CITED if (lemma, tags.partition(";")[0]) in listed_words()]
    return [Row(lemma, tags, lemma, (lemma,)) for tags in bundles[:1]]


def _likeliest_root(lemma: str, verb: bool, trusted: Sequence[_Word], words: Sequence[_Word]) -> Root:
    """The behaviour that spells most trusted words, then most others; the regular one on a tie."""
    best, most = Root(lemma, lemma), (-1, -1)
    for root in possible_roots(lemma, verb):
        spelled = (
            sum(_row(word, root) is not None for word in trusted),
            sum(_row(word, root) is not None for word in words),
        )
        if spelled > most:
            best, most = root, spelled
        if most == (len(trusted), len(words)):
            break
    return best


@lru_cache(1 << 12)
def _row(word: _Word, root: Root) -> Row | None:
    """The word under the first reading that spells it."""
    plain = plain_form(word.form)
    if plain != word.lemma and CONVENTIONS.spoken_as(
        word.form[: len(word.lemma)] if word.is_name else word.lemma
    ):
        return None  # Its suffixes follow the names of its letters.
    if _VOICED_IN_SPEECH.search(word.form):
        return None
    if word.is_name and "'" in word.form:
        root = root._replace(before_vowel=root.lemma)
    for tags in word.readings:
        morphs = suffixed(root, tags)
        # A name needs its apostrophe before a case or a possessive.
        unmarked = word.is_name and "'" not in word.form and tags[1:2] == ("SG",) and len(morphs) > 1
        if "".join(morphs) == plain and not unmarked:
            return Row(word.lemma, ";".join(tags), word.form, _cut_alike(word.form, morphs))
    return None


def _cut_alike(form: str, morphs: Sequence[str]) -> tuple[str, ...]:
    """`form` cut as its plain spelling is; an apostrophe goes with the morph before it."""
    pieces = []
    for morph in morphs:
        length = len(morph) + form[: len(morph) + 1].count("'")
        pieces.append(form[:length])
        form = form[length:]
    return tuple(pieces)


def _as_own_verb(row: Row) -> Iterator[Row]:
    """`temizledi` once more, under the lemma `temizle`."""
    tags = row.tags.parts
    last = max((at for at, tag in enumerate(tags) if tag in _NEW_VERBS), default=0)
    if last and row.segments and row.form.islower():
        stem = suffixed(Root(row.lemma, row.segments[0]), tags[: last + 1])
        morphs = ("".join(row.segments[: len(stem)]), *row.segments[len(stem) :])
        if "".join(suffixed(Root("".join(stem), "".join(stem)), ("V", *tags[last + 1 :]))) == row.form:
            yield Row("".join(stem), ";".join(("V", *tags[last + 1 :])), row.form, morphs)
