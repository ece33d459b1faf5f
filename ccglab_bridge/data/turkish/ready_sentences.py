"""The treebank's sentences in the ready model's tags, for learning to read words in context."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ccglab_bridge.data.orthography import turkish_lower
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading
from ccglab_bridge.data.tables.conllu import Token
from ccglab_bridge.data.turkish.headwords import as_name, headword
from ccglab_bridge.data.turkish.ready_rows import ready_rows
from ccglab_bridge.data.turkish.tagging import possible_tags
from ccglab_bridge.data.turkish.treebank import treebank_words

ABBREVIATIONS = ("alb", "bkz", "cad", "doç", "dr", "hz", "mah", "prof", "sn", "uzm", "yrd", "örn")
"""Those that never end a sentence. The treebank has too few of them to learn from."""

_APOSTROPHE = re.compile("['’]")
_ACRONYM_LETTERS = 3
# UD's treebanks of Turkish make words of the copula and of `-ki`. These lemmas are BOUN's.
_CLITICS = {
    "COP": ("i", "AUX"),
    "COP.COND": ("i", "AUX"),
    "COP.PST": ("y", "AUX"),
    "COP.INFR": ("y", "AUX"),
    "CVB.SIM": ("i", "AUX"),
    "ADJ.REL": ("ki", "PART"),
}


def ready_sentences() -> list[Sentence]:
    """Every other sentence has its clitics split off, so that CoNLL-U which does that is read well too."""
    rows: dict[str, list[Row]] = defaultdict(list)
    for row in dict.fromkeys(ready_rows()):
        rows[_plain(row.form)].append(row)
    return [
        Sentence(tuple(word for parts in sentence for word in _words(parts, rows, number % 2 == 1)))
        for number, sentence in enumerate(treebank_words())
    ]


def _plain(form: str) -> str:
    return _APOSTROPHE.sub("", turkish_lower(form))


def _words(parts: Sequence[Token], rows: Mapping[str, Sequence[Row]], splits: bool) -> list[TextWord]:
    root, form = parts[0], "".join(token.form for token in parts)
    spaced = "SpaceAfter=No" not in parts[-1].misc
    if root.upos == "PUNCT":
        return [TextWord(form, WordReading(form, "PUNCT"), spaced)]
    row = _row(parts, form, rows.get(_plain(form), ()))
    if row is None:
        return [TextWord(form, space_after=spaced)]
    spoken = [tag for tag in row.tags.parts[1:] if tag not in ("SG", "NOM", "3SG")]
    at = next((at for at, tag in enumerate(spoken) if tag in _CLITICS), None)
    if not (splits and at is not None and row.segments and len(row.segments) == len(spoken) + 1):
        return [TextWord(form, _reading(form, row.lemma, row.tags, root), spaced)]
    clitic = _plain("".join(row.segments[at + 1 :]))
    host, cut = form[: -len(clitic)].rstrip("'’"), row.tags.parts.index(spoken[at])
    lemma, category = _CLITICS[spoken[at]]
    return [
        TextWord(host, _reading(host, row.lemma, ";".join(row.tags.parts[:cut]), root)),
        TextWord(clitic, WordReading(lemma, ";".join((category, *row.tags.parts[cut:]))), spaced),
    ]


def _row(parts: Sequence[Token], form: str, rows: Sequence[Row]) -> Row | None:
    """The ready model's row for a word; failing that, what the treebank says of it."""
    root = parts[0]
    bundles = [
        ";".join(tags)
        for adjectives in ((), [turkish_lower(root.lemma)])
        for tags in possible_tags(parts, adjectives)
    ]
    fitting = [
        row for row in rows if row.tags in bundles and turkish_lower(row.lemma) == turkish_lower(root.lemma)
    ]
    if root.upos in ("PRON", "PRT", "VERB") and root.xpos != "VB":
        fitting += [row for row in rows if row.tags.part_of_speech in ("PRO", "PART")]
    fitting.sort(key=lambda row: bundles.index(row.tags) if row.tags in bundles else len(bundles))
    return (
        fitting[0]
        if fitting
        else Row(root.lemma, bundles[0], form)
        if bundles and root.lemma != "_"
        else None
    )


def _reading(form: str, lemma: str, tags: str, root: Token) -> WordReading:
    reading = headword(form, turkish_lower(lemma), tags)
    written = form[: len(reading.lemma)]
    spelled = turkish_lower(written) == reading.lemma
    if root.xpos != "NNP" or not form[0].isupper():
        is_acronym = (
            spelled and written.isupper() and root.xpos == "NN" and 1 < len(written) <= _ACRONYM_LETTERS
        )
        return reading._replace(lemma=written) if is_acronym else reading
    return as_name(reading._replace(lemma=written if spelled else form[0] + reading.lemma[1:]))
