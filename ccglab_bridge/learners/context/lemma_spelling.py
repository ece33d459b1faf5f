"""Lemmas as a treebank writes them, with its capitals and its marks between the parts of a compound."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from ccglab_bridge.data.sentences.glosses import shared_letters
from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.learners.context.offers import word_class
from ccglab_bridge.learners.context.word_features import shape

_MARK = re.compile(r"(?<=\w)[#_+=](?=\w)")
_START = re.compile(r"\w{2,4}\b")


def unmarked(lemma: str, form: str) -> str:
    """`kirja#kauppa` as `kirjakauppa`."""
    return lemma if lemma.isalpha() else _MARK.sub(lambda mark: mark[0] if mark[0] in form else "", lemma)


def _outline(form: str) -> str:
    """How a form uses capitals. A few in a row are an abbreviation, and more may be a shouted word."""
    if form.islower():
        return "a"
    start = _START.match(form)
    return "short" if start and start[0].isupper() else shape(form)[:2]


class LemmaSpelling:
    def __init__(self, counts: Mapping[tuple[str, WordReading], int], lower: Callable[[str], str]) -> None:
        self._ways: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
        self._keeps_capitals: Counter[tuple[str, str]] = Counter()
        lemmas = {}
        for (form, reading), count in counts.items():
            kind, plain = word_class(reading.tags), lower(unmarked(reading.lemma, form))
            outline = _outline(form)
            for key in ((plain, kind, form), (plain, kind, outline), (plain, kind)):
                self._ways[key][reading.lemma] = self._ways[key].get(reading.lemma, 0) + count
            self._keeps_capitals[kind, outline] += -1 if reading.lemma == reading.lemma.lower() else 1
            lemmas[plain, kind] = lower(reading.lemma)
        self._parts = _marked_parts(lemmas)

    def written(self, lemma: str, tags: str, form: str, lower_form: str) -> str:
        """A lower-case, unmarked `lemma` of `form`."""
        kind, outline = word_class(tags), _outline(form)
        for key in ((lemma, kind, form), (lemma, kind, outline), (lemma, kind)):
            if key in self._ways:
                return max(self._ways[key], key=self._ways[key].__getitem__)
        places = range(2, len(lemma) - 1) if self._parts else ()
        marks = (
            (at, self._parts.get((kind, lemma[:at], "")) or self._parts.get((kind, "", lemma[at:])))
            for at in places
        )
        at, mark = next(((at, mark) for at, mark in marks if mark), (0, ""))
        if form != lower_form and self._keeps_capitals[kind, outline] >= 0:
            shared = shared_letters(lemma, lower_form)
            lemma = form[:shared] + lemma[shared:]
        lemma = lemma.replace("'", "’") if "’" in form else lemma
        return lemma[:at] + mark + lemma[at:]


def _marked_parts(lemmas: Mapping[tuple[str, str], str]) -> dict[tuple[str, str, str], str]:
    """The mark for each first or last part that is usually marked off, by part of speech."""
    marks: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for (plain, kind), lemma in lemmas.items():
        if plain != lemma and (found := list(_MARK.finditer(lemma))):
            marks[kind, lemma[: found[0].start()], ""].append(found[0][0])
            marks[kind, "", lemma[found[-1].end() :]].append(found[-1][0])
    uses = Counter(
        part
        for plain, kind in (lemmas if marks else ())
        for at in range(2, len(plain) - 1)
        for part in ((kind, plain[:at], ""), (kind, "", plain[at:]))
    )
    return {part: found[0] for part, found in marks.items() if 2 * len(found) > uses[part] + 1}
