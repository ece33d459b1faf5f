"""The treebank's sentences in the ready model's tags, for learning to read words in context."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, product

from ccglab_bridge.data.orthography import turkish_lower
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.sentences.values import MultiwordToken, Sentence, TextWord, WordReading
from ccglab_bridge.data.tables.conllu import Token
from ccglab_bridge.data.turkish.dictionary import listed_words, only_names
from ccglab_bridge.data.turkish.headwords import as_name, headword
from ccglab_bridge.data.turkish.ready_rows import plain_form, ready_rows
from ccglab_bridge.data.turkish.suffixation import CASES, Root, suffixed
from ccglab_bridge.data.turkish.tagging import possible_tags
from ccglab_bridge.data.turkish.treebank import treebank_words

_SHORTENED = (
    "Alb", "Apt", "Av", "Bnb", "Cad", "Doç", "Dr", "Hz", "Korg", "Ltd", "Mah", "Mr", "Mrs", "Müh", "Op",
    "Org", "Prof", "Sn", "St", "Tuğg", "Tümg", "Uzm", "Yrd", "Yzb", "bkz", "örn", "Öğr",
)  # fmt: skip
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN = tuple(number for tens in range(3) for unit in _UNITS if len(number := "X" * tens + unit) > 1)
ABBREVIATIONS = tuple(map(str.lower, _SHORTENED + _ROMAN))
"""Words whose full stop ends no sentence: `Prof.`, `II. Murat`. The treebank has too few to learn from."""

_WITHOUT_MARKS = str.maketrans("çğıöşüâîû", "cgiosuaiu")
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
_PERSONS = ("1SG", "2SG", "1PL", "2PL", "3PL")
_HOSTS = ("ada", "dal", "at", "dede", "el", "et", "su", "kol", "ot", "ütü", "göl", "süt")
"""One for each harmony after a vowel, a voiced sound and a voiceless one."""
_FROZEN = ("ADP", "ADV", "CONJ")
"""Such a word is its own lemma if the dictionary lists it: `üzere`, not the dative of `üzer`."""


def ready_sentences() -> list[Sentence]:
    """Every other sentence has its clitics split off, so that CoNLL-U which does that is read well too."""
    rows: dict[str, list[Row]] = defaultdict(list)
    for row in dict.fromkeys(ready_rows()):
        rows[plain_form(row.form)].append(row)
    words = cache(lambda parts, splits: _words(parts, rows, splits))
    sentences = [
        _sentence([words(tuple(map(_apart, parts)), number % 2 == 1) for parts in sentence])
        for number, sentence in enumerate(treebank_words())
    ]
    return sentences + [_sentence([words]) for words in _every_clitic()] + _every_abbreviation()


def _apart(token: Token) -> Token:
    """Without its place in a sentence, so that a word that comes again is worked out once."""
    return Token("", token.form, token.lemma, token.upos, token.xpos, token.feats, misc=token.misc)


def _sentence(tokens: Sequence[Sequence[TextWord]]) -> Sentence:
    joined = [
        MultiwordToken(end - len(own), end, "".join(word.form for word in own), own[-1].space_after)
        for own, end in zip(tokens, accumulate(map(len, tokens)), strict=True)
        if len(own) > 1
    ]
    return Sentence(tuple(chain.from_iterable(tokens)), tuple(joined))


def _every_clitic() -> list[list[TextWord]]:
    """Each form of each after some host, since the treebank has only the commonest."""
    endings = [
        *(("ADJ.REL", *each) for each in product(("SG", "PL"), ("NOM", *CASES))),
        *product(("COP.PST", "COP.INFR", "COP.COND"), _PERSONS),
        *((tag,) for tag in _CLITICS),
    ]
    found = {}
    for host, tags in product(_HOSTS, endings):
        form = "".join(suffixed(Root(host, host), ("N", *tags))[1:])
        found[form] = [TextWord(host), TextWord(form, _clitic(tags))]
    return list(found.values())


def _every_abbreviation() -> list[Sentence]:
    """Each before a name. Otherwise `Hz.` would pass for a form of `hız`."""
    readings = [
        *(WordReading(each + ".", "N;3;SG;NOM") for each in _SHORTENED),
        *(WordReading(each, "NUM;ADJ.ORD") for each in _ROMAN),
    ]
    name = TextWord("Ali", WordReading("Ali", "PROPN;3;SG;NOM"))
    return [Sentence((TextWord(each.lemma.rstrip(".") + ".", each), name)) for each in readings]


def _clitic(tags: Sequence[str]) -> WordReading:
    lemma, category = _CLITICS[tags[0]]
    return WordReading(lemma, ";".join((category, *tags)))


def _words(parts: Sequence[Token], rows: Mapping[str, Sequence[Row]], splits: bool) -> list[TextWord]:
    root, form = parts[0], "".join(token.form for token in parts)
    spaced = "SpaceAfter=No" not in parts[-1].misc
    if root.upos == "PUNCT":
        return [TextWord(form, WordReading(form, "PUNCT"), spaced)]
    if root.upos in _FROZEN and (plain_form(form), root.upos) in listed_words():
        return [TextWord(form, WordReading(plain_form(form), root.upos), spaced)]
    row = _row(parts, form, rows.get(plain_form(form), ()))
    if row is None:
        return [TextWord(form, space_after=spaced)]
    spoken = [tag for tag in row.tags.parts[1:] if tag not in ("SG", "NOM", "3SG")]
    at = next((at for at, tag in enumerate(spoken) if tag in _CLITICS), None)
    if not (splits and at is not None and row.segments and len(row.segments) == len(spoken) + 1):
        return [TextWord(form, _reading(form, row.lemma, row.tags, root), spaced)]
    clitic = plain_form("".join(row.segments[at + 1 :]))
    host, cut = form[: -len(clitic)].rstrip("'’"), row.tags.parts.index(spoken[at])
    return [
        TextWord(host, _reading(host, row.lemma, ";".join(row.tags.parts[:cut]), root)),
        TextWord(clitic, _clitic(row.tags.parts[cut:]), spaced),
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
    if fitting or not bundles or root.lemma == "_" or _is_corrected(form, root.lemma):
        return next(iter(fitting), None)
    # The treebank calls a number with a suffix a noun.
    is_number = root.lemma[-1].isdigit() and root.lemma[0].isdigit()
    return Row(root.lemma, re.sub(r"^N\b", "NUM", bundles[0]) if is_number else bundles[0], form)


def _is_corrected(form: str, lemma: str) -> bool:
    """Whether the lemma is what the writer meant. One slip would teach that `kata` is always `hata`."""
    form, lemma = (plain_form(each).translate(_WITHOUT_MARKS) for each in (form, lemma))
    return not form.startswith(lemma[:-1])


def _reading(form: str, lemma: str, tags: str, root: Token) -> WordReading:
    reading = headword(form, turkish_lower(lemma), tags)
    written = form[: len(reading.lemma)]
    spelled = turkish_lower(written) == reading.lemma
    # The treebank often calls a name a noun, where the apostrophe or the dictionary tells otherwise.
    is_name = root.xpos == "NNP" or form.startswith(("'", "’"), len(written)) or reading.lemma in only_names()
    if not (is_name and form[0].isupper()):
        is_acronym = written.isupper() and root.xpos == "NN" and 1 < len(written) <= _ACRONYM_LETTERS
        return reading._replace(lemma=written) if spelled and (is_acronym or written in _ROMAN) else reading
    return as_name(reading._replace(lemma=written if spelled else form[0] + reading.lemma[1:]))
