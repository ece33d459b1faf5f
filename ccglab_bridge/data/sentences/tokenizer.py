"""Plain text to sentences and words, by general rules that a treebank's own habits overrule.

Text between spaces falls into atoms: runs of letters and digits, and single marks. Each joint between atoms
is cut or not by the most specific thing known about it: its two atoms (`Dr` + `.`), then the shapes of four
(digits, `.`, a space, a small letter), then those on either side of the mark, then the rule. The ends of
sentences are decided likewise.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple, TypeAlias

from ccglab_bridge.data.sentences.multiword import Partings, learn_partings, words_of
from ccglab_bridge.data.sentences.values import MultiwordToken, Sentence, TextWord
from ccglab_bridge.data.text import tidy

LONGEST_SENTENCE = 250
"""In tokens. Text without full stops is cut here, so that memory stays flat."""

_STOPS = frozenset(".!?…。！？؟।։።")
_CLOSING = frozenset("\"'”’»)]")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S*[\w/]|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\([0-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
"""Colours, character sets and links, as in saved output of `grep` or `ls` (ECMA-48)."""
_TITLE = re.compile(r"[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,2}")
_WORD_SHAPES = "aA0I"
# Titles, verse and lists have short lines; wrapped prose does not.
_SHORT_LINE = 45
_REMEMBERED = 1 << 15
_WrittenToken: TypeAlias = tuple[str, list[TextWord], bool]
"""Its form, its words, and whether a space follows."""


class _Joint(NamedTuple):
    offset: int
    keys: tuple[str, str, str]
    """The specific one first."""
    cut: bool
    """What the general rules say."""

    def is_cut(self, cuts: Mapping[str, bool]) -> bool:
        return next((cuts[key] for key in self.keys if key in cuts), self.cut)


@lru_cache(1 << 12)
def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" or character in "\u200c\u200d"


def _shape(atom: str) -> str:
    """`a`, `A` or `0` by the first character, `I` for an initial or `Dr`, or the mark itself."""
    first = atom[:1]
    if first.isupper():
        return "I" if len(atom) == 1 or _TITLE.fullmatch(atom) else "A"
    return "0" if first.isdigit() else "a" if first and _is_letter(first) else first


def _opening(chunk: str) -> str:
    """How the next stretch of text begins, if any. A script without capitals always may begin a sentence."""
    return "a" if chunk[:1].islower() else "," if chunk[:1] in (",", ";") else chunk and "A"


def _joints(chunk: str, opening: str) -> Iterator[_Joint]:
    atoms = [
        atom for lettered, run in groupby(chunk, _is_letter) for atom in (["".join(run)] if lettered else run)
    ]
    shapes = [" ", *map(_shape, atoms), " " + opening * chunk.endswith(".")]
    addresses = [found.span() for found in _ADDRESS.finditer(chunk)]
    for at, offset in enumerate(accumulate(map(len, atoms[:-1]))):
        if not any(start < offset < end for start, end in addresses):
            before, left, right, after = around = shapes[at : at + 4]
            whole = _binds(left, right, after) or _binds(before, left, right) or left == right in ".!?-"
            abbreviates = right == "." and (left == "I" or (left == "0" and after == " a"))
            keys = (
                f"atoms {atoms[at].lower()} {atoms[at + 1].lower()}",
                "shapes " + "|".join(around),
                f"before {left}|{right}|{after}"
                if left in _WORD_SHAPES
                else f"after {before}|{left}|{right}",
            )
            yield _Joint(offset, keys, not (whole or abbreviates))


def _binds(left: str, mark: str, right: str) -> bool:
    """Whether a mark between these shapes is inside a word or a number."""
    if left not in _WORD_SHAPES or right not in _WORD_SHAPES:
        return False
    return (
        mark in "-'’_&" or (mark in ".,:/" and left == right == "0") or (mark == "." and left == right == "I")
    )


def _ending(tokens: Sequence[str], opening: str) -> _Joint | None:
    """The question whether a sentence ends after these tokens, if it may."""
    stop = next((token for token in reversed(tokens) if not _CLOSING.issuperset(token)), "")
    if not (stop and _STOPS.issuperset(stop)):
        return None
    key = f"stop {stop} {stop != tokens[-1]:d} {opening}"
    return _Joint(0, (key, key, key), opening == "A")


@dataclass(frozen=True)
class Tokenizer:
    cuts: Mapping[str, bool] = field(default_factory=dict)
    """Where the training text departs from the general rules."""
    partings: Partings = field(default_factory=dict)

    @classmethod
    def learned(cls, sentences: Sequence[Sentence]) -> "Tokenizer":
        return cls(learn_cuts(sentences), learn_partings(sentences))

    def with_abbreviations(self, words: Iterable[str]) -> "Tokenizer":
        """These lower-case words keep their full stop."""
        return Tokenizer({**self.cuts, **{f"atoms {word} .": False for word in words}}, self.partings)

    def for_edited_text(self) -> "Tokenizer":
        """Undo what careless typing taught: no sentence ends in `Ne oldu? diye sordu` or `2. Lig`."""
        cuts = {key: cut for key, cut in self.cuts.items() if not key.startswith("stop ")}
        return Tokenizer(cuts | {"shapes  |0|.| A": False}, self.partings)

    def sentences(self, lines: Iterable[str]) -> Iterator[Sentence]:
        """Each sentence as soon as the next begins. A blank line ends one, and so does a short line."""
        split = lru_cache(_REMEMBERED)(self._tokens)
        words: list[TextWord] = []
        joined: list[MultiwordToken] = []
        for chunk, following in _with_following(lines):
            opening = "" if chunk.isalpha() else _opening(following)
            # One who begins a sentence with a small letter may begin the next so too.
            without_capitals = opening == "a" and (words[0].form if words else chunk)[0].islower()
            tokens, ends = split(chunk, opening, without_capitals)
            for token, own, spaced in tokens:
                if len(own) > 1:
                    joined.append(MultiwordToken(len(words), len(words) + len(own), token, spaced))
                words += own
                if len(words) >= LONGEST_SENTENCE or (spaced and (ends or not following)):
                    yield Sentence(tuple(words), tuple(joined))
                    words, joined = [], []

    def _tokens(self, chunk: str, opening: str, without_capitals: bool) -> tuple[list[_WrittenToken], bool]:
        """A chunk's tokens, and whether they end the sentence."""
        if chunk.isalpha():
            return [self._token(chunk, True)], False
        starts = [0, *(joint.offset for joint in _joints(chunk, opening) if joint.is_cut(self.cuts))]
        forms = [chunk[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
        tokens = [self._token(form, at == len(forms)) for at, form in enumerate(forms, 1)]
        ending = _ending(forms, "A" if without_capitals else opening)
        return tokens, ending is not None and ending.is_cut(self.cuts)

    def _token(self, form: str, spaced: bool) -> _WrittenToken:
        words = [TextWord(each, space_after=spaced) for each in words_of(form, self.partings)]
        return form, words, spaced


def learn_cuts(sentences: Sequence[Sentence]) -> dict[str, bool]:
    seen = Counter(_seen_joints(sentences))
    cuts: dict[str, bool] = {}
    for level, margin in ((2, 2), (1, 2), (0, 1)):
        gains: dict[str, Counter[bool]] = defaultdict(Counter)
        for (joint, cut), count in seen.items():
            # What the key would gain by always saying `cut`, or lose by saying the opposite.
            wrong = joint.is_cut(cuts) != cut
            gains[joint.keys[level]][cut if wrong else not cut] += count if wrong else -count
        cuts |= {key: cut for key, own in gains.items() for cut, gain in own.items() if gain >= margin}
    return dict(sorted(cuts.items()))


def _with_following(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each stretch between spaces, with the next; that is empty where a paragraph or a short line ends."""
    last = ""
    for line in lines:
        text = tidy(_CONTROLS.sub(" ", _TERMINAL_CODE.sub("", line)))
        if chunks := [last] * bool(last) + text.split():
            yield from pairwise(chunks)
            last = chunks[-1]
        if last and len(text) < _SHORT_LINE and not text.endswith(","):
            yield last, ""
            last = ""
    if last:
        yield last, ""


def _seen_joints(sentences: Sequence[Sentence]) -> Iterator[tuple[_Joint, bool]]:
    chunks: list[tuple[list[str], bool]] = []
    for sentence in sentences:
        tokens: list[str] = []
        for token in sentence.tokens():
            tokens.append(token.form)
            if (last := token.end == len(sentence.words)) or token.space_after:
                chunks.append((tokens, last))
                tokens = []
    for (tokens, last), (following, _) in zip(chunks, [*chunks[1:], ([""], True)], strict=True):
        chunk, opening = "".join(tokens), _opening(following[0])
        if not chunk.isalpha() and " " not in chunk:
            offsets = set(accumulate(map(len, tokens)))
            yield from ((joint, joint.offset in offsets) for joint in _joints(chunk, opening))
            if ending := _ending(tokens, opening):
                yield ending, last
