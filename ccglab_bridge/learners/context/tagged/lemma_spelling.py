"""Lemmas as a treebank writes them, with its capitals and its marks between the parts of a compound."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ccglab_bridge.ccg.names import shared_letters
from ccglab_bridge.learners.context.word_features import shape

_MARK = re.compile(r"(?<=\w)[#_+=](?=\w)")
_START = re.compile(r"\w{2,4}\b")


class WrittenLemma(NamedTuple):
    form: str
    lemma: str
    word_class: str
    tokens: int


def unmarked(lemma: str, form: str) -> str:
    """`kirja#kauppa` as `kirjakauppa`."""
    return lemma if lemma.isalpha() else _MARK.sub(lambda mark: mark[0] if mark[0] in form else "", lemma)


def _outline(form: str) -> str:
    """How a form uses capitals. A few in a row are an abbreviation, and more may be a shouted word."""
    if form.islower():
        return "a"
    start = _START.match(form)
    return "short" if start and start[0].isupper() else shape(form)[:2]


@dataclass(frozen=True)
class LemmaSpelling:
    """Keys are fields between tabs, and the first is a part of speech."""

    keeps_capitals: dict[str, bool]
    """Whether a lemma has its form's, by the form's outline, and in general."""
    parts: dict[str, str]
    """The mark for each first or last part that is usually marked off."""
    exceptions: dict[str, str]
    """For a plain lemma, perhaps with an outline or a form, where what is less specific would be wrong."""

    @classmethod
    def of(cls, words: Iterable[WrittenLemma], lower: Callable[[str], str]) -> "LemmaSpelling":
        ways: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
        keeps: Counter[str] = Counter()
        lemmas = {}
        for form, lemma, kind, tokens in words:
            plain = lower(unmarked(lemma, form))
            ways[kind, plain, form][lemma] += tokens
            for key in (f"{kind}\t{_outline(form)}", kind):
                keeps[key] += -1 if lemma == lemma.lower() else 1
            lemmas[plain, kind] = lower(lemma)
        spelling = cls({key: balance >= 0 for key, balance in keeps.items()}, _marked_parts(lemmas), {})
        odd = {
            (kind, plain)
            for (kind, plain, form), own in ways.items()
            if own.keys() != {spelling.written(plain, kind, form, lower(form))}
        }
        for detail in (lambda _: "", _outline, lambda form: f"={form}"):
            gains: dict[str, Counter[str]] = defaultdict(Counter)
            right: Counter[str] = Counter()
            for (kind, plain, form), own in ways.items():
                if (kind, plain) in odd:
                    gains[key := f"{kind}\t{plain}\t{detail(form)}"].update(own)
                    right[key] += own[spelling.written(plain, kind, form, lower(form))]
            for key, own in gains.items():
                lemma, tokens = own.most_common(1)[0]
                if tokens > right[key]:
                    spelling.exceptions[key] = lemma
        capitalised = {(kind, plain) for (kind, plain, _), own in ways.items() if own.keys() != {plain}}
        for kind, plain in sorted({each[:2] for each in ways} - capitalised):
            # A common word that is shouted is no abbreviation.
            if _outline(plain.upper()) == "short" and spelling.keeps_capitals.get(f"{kind}\tshort"):
                spelling.exceptions[f"{kind}\t{plain}\tshort"] = plain
        return spelling

    def written(self, lemma: str, kind: str, form: str, lower_form: str) -> str:
        """A lower-case, unmarked `lemma` of `form`."""
        key, outline, known = f"{kind}\t{lemma}\t", _outline(form), self.exceptions.get
        if exception := known(f"{key}={form}") or known(key + outline) or known(key):
            return exception
        at, mark = self._mark(lemma, kind) if self.parts else (0, "")
        if form != lower_form:
            if self.keeps_capitals.get(f"{kind}\t{outline}", self.keeps_capitals.get(kind, True)):
                shared = shared_letters(lemma, lower_form)
                lemma = form[:shared] + lemma[shared:]
            lemma = lemma.replace("'", "’") if "’" in form else lemma
        return lemma[:at] + mark + lemma[at:]

    def _mark(self, lemma: str, kind: str) -> tuple[int, str]:
        for at in range(2, len(lemma) - 1):
            if mark := self.parts.get(f"{kind}\t{lemma[:at]}\t") or self.parts.get(f"{kind}\t\t{lemma[at:]}"):
                return at, mark
        return 0, ""


def _marked_parts(lemmas: Mapping[tuple[str, str], str]) -> dict[str, str]:
    marks: dict[str, list[str]] = defaultdict(list)
    for (plain, kind), lemma in lemmas.items():
        if plain != lemma and (found := list(_MARK.finditer(lemma))):
            marks[f"{kind}\t{lemma[: found[0].start()]}\t"].append(found[0][0])
            marks[f"{kind}\t\t{lemma[found[-1].end() :]}"].append(found[-1][0])
    uses = Counter(
        part
        for plain, kind in (lemmas if marks else ())
        for at in range(2, len(plain) - 1)
        for part in (f"{kind}\t{plain[:at]}\t", f"{kind}\t\t{plain[at:]}")
    )
    return {part: found[0] for part, found in marks.items() if 2 * len(found) > uses[part] + 1}
