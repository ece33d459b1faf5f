"""Written words, cut into a grammar's own entries in every possible way: a word lattice.

A word is any `prefix-` entries, one stem, and any `-suffix` entries. With `kuş`, `-u`, `-un`, `-nu`
and `kuşun`, the word `kuşunu` has three cuts, which share their pieces:

    0 --kuş--> 1 -- -u --> 2 -- -nu --> 4
               1 -- -un --> 3 -- -u --> 4
    0 ------ kuşun -------> 3

The chart takes the places for its string positions (Chappelier et al. 1999), so syntax chooses the cut.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ccglab_bridge import limits
from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.ccg.names import Name, fold, shared_letters, symbol
from ccglab_bridge.errors import LimitError

_AFFIX_TAG = symbol("aff")
STEM_TAG = symbol("stem")
_SHORTEST_STEM = 3
_SHORTEST_LIKENESS = 4
_JOINERS = "-'’"
_PUNCTUATION = ".,;:!?¿¡…"


class Arc(NamedTuple):
    """A form that leads from one place to a later one."""

    start: int
    end: int
    form: Name
    only_affixes: bool = False
    """It has no hyphen, and continues a word only by its entries that are tagged `aff`."""
    is_unknown: bool = False


class Cuts(NamedTuple):
    """Every arc lies on a path from place 0 to the last. An unknown word is one arc."""

    arcs: tuple[Arc, ...]
    unknown: tuple[Name, ...]
    text: str
    offsets: tuple[int, ...]
    """Where in `text` each place is."""
    skipped: tuple[str, ...] = ()
    has_gap: bool = False
    """Whether a whole word is among those."""

    def written(self, start: int, end: int) -> str:
        """The text between two places, with a hyphen where it starts inside a word."""
        first, last = self.offsets[start], self.offsets[end]
        is_inside = first > 0 and self.text[first - 1] != " " and self.text[first].isalnum()
        return "-" * is_inside + self.text[first:last].strip()


class _Place(NamedTuple):
    offset: int
    after_stem: bool = False


class _Morph(NamedTuple):
    letters: str
    form: Name
    only_affixes: bool = False
    is_prefix: bool = False


def is_affix(entry: Entry) -> bool:
    return entry.tag == _AFFIX_TAG


@cache
def _caseless(letter: str) -> str:
    upper = letter.upper()
    return (upper if len(upper) == 1 else letter).lower()[0]


def _key(text: str) -> str:
    """`text` with capitals merged under any language's rules, letter for letter."""
    return text.lower() if text.isascii() else "".join(map(_caseless, text))


def _same_letters(written: str, listed: str) -> bool:
    """Capitals aside. `I` is the capital of both `i` and `ı`, which still differ from each other."""
    return all(
        fold(one) == fold(other) or one.isupper() != other.isupper()
        for one, other in zip(written, listed, strict=True)
    )


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _word_at(text: str, start: int) -> str:
    return text[start:].partition(" ")[0].rstrip(_PUNCTUATION) or text[start]


class _Index:
    """Morphs by their letters."""

    def __init__(self) -> None:
        self._morphs: dict[str, list[_Morph]] = {}
        """Letters that only begin a morph are here too, with none."""

    def add(self, morph: _Morph) -> None:
        key = _key(morph.letters)
        if key and morph not in self._morphs.setdefault(key, []):
            self._morphs[key].append(morph)
            for end in range(1, len(key)):
                self._morphs.setdefault(key[:end], [])

    def has_start(self, letter: str) -> bool:
        return letter in self._morphs

    def at(self, text: str, key: str, start: int) -> Iterator[tuple[int, _Morph]]:
        """The morphs that `text` has at `start`, each with its end."""
        for end in range(start + 1, len(key) + 1):
            listed = self._morphs.get(key[start:end])
            if listed is None:
                return
            written = text[start:end]
            for each in listed:
                # A quoted entry gives way to one that has the very capitals.
                if each.letters == written or (
                    _same_letters(written, each.letters)
                    and not (each.form.is_quoted and any(other.letters == written for other in listed))
                ):
                    yield end, each


class EntriesByLetters:
    """A growing lexicon, from which each input gets a parser of the few entries that it may need."""

    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._places: dict[str, list[int]] = {"": []}
        self._longest = 0

    def add(self, entry: Entry) -> None:
        key = _key(_plain(entry.form.text)).strip("-")
        # An entry that starts with a mark keeps that mark from being skipped, even where it does not match.
        self._places.setdefault("" if key[:1] in _PUNCTUATION else key, []).append(len(self._entries))
        self._entries.append(entry)
        self._longest = max(self._longest, len(key))

    def within(self, words: Sequence[Name]) -> list[Entry]:
        """Every entry that cutting `words`, or a stretch of them, can use; in the order of adding."""
        key = _key(_plain(" ".join(word.text for word in words)))
        stretches = {
            key[start : start + size]
            for start in range(len(key))
            for size in range(min(self._longest, len(key)) + 1)
        }
        places = [place for each in stretches & self._places.keys() for place in self._places[each]]
        return [self._entries[place] for place in sorted(places)]


class Cutter:
    """Cuts inputs by the forms of `entries`. With `skip_unknown`, what they do not spell is left out.

    An unknown word that starts like an entry tagged `stem` is then read as that stem: `nehre` as `nehri`.
    """

    def __init__(self, entries: Sequence[Entry], skip_unknown: bool = False) -> None:
        self._skip_unknown = skip_unknown
        self._stems: dict[str, dict[str, None]] = {}
        """By their first letters."""
        for each in entries if skip_unknown else ():
            if each.tag == STEM_TAG:
                self._stems.setdefault(_key(each.form.text)[:_SHORTEST_LIKENESS], {})[each.form.text] = None
        self._openers, self._suffixes = _Index(), _Index()
        for form, tagged_affix in dict.fromkeys((entry.form, is_affix(entry)) for entry in entries):
            letters = _plain(form.text)
            self._openers.add(_Morph(letters, form))
            if letters.startswith("-"):
                self._suffixes.add(_Morph(letters[1:], form))
            elif letters.endswith("-"):
                self._openers.add(_Morph(letters[:-1], form, is_prefix=True))
            elif tagged_affix:
                self._suffixes.add(_Morph(letters, form, only_affixes=True))

    def cut(self, words: Sequence[Name]) -> Cuts:
        """Raises `LimitError` if there are too many words or places."""
        if len(words) > limits.INPUT_TOKENS:
            raise LimitError(f"the input is past the limit of {limits.INPUT_TOKENS} tokens")
        if any(len(word.text) > limits.WORD_LETTERS for word in words):
            raise LimitError(f"a word is past the limit of {limits.WORD_LETTERS} letters")
        cuts = self._cut(_plain(" ".join(word.text for word in words)))
        while cuts.unknown and self._skip_unknown:
            arc = next(arc for arc in cuts.arcs if arc.is_unknown)
            start, word = cuts.offsets[arc.start], arc.form.text
            known = self._known_beginning(word)
            skipped = "-" + word[len(known) :].lstrip(_JOINERS) if known else word
            if stem := self._nearest_stem(word, max(len(known) + 1, _SHORTEST_LIKENESS)):
                known, skipped = stem, f"{word} (read as {stem})"
            rest = _plain(cuts.text[:start] + known + cuts.text[start + len(word) :])
            cuts = self._cut(rest)._replace(
                skipped=(*cuts.skipped, skipped), has_gap=cuts.has_gap or not known
            )
        return cuts

    def _nearest_stem(self, word: str, letters: int) -> str:
        """The one that shares the longest beginning with `word`: at least `letters`, and half of itself."""
        key = _key(word)
        shared = {
            stem: shared_letters(key, _key(stem)) for stem in self._stems.get(key[:_SHORTEST_LIKENESS], ())
        }
        near = [stem for stem, length in shared.items() if length >= max(letters, len(stem) / 2)]
        known = (stem for stem in near if not self._cut(stem).unknown)
        return max(known, key=lambda stem: (shared[stem], -len(stem)), default="")

    def _known_beginning(self, word: str) -> str:
        """The longest that can be cut. A very short stem would match by chance, and does not count."""
        for end in range(len(word) - 1, _SHORTEST_STEM - 1, -1):
            cuts = self._cut(word[:end])
            stems = (arc.form.text for arc in cuts.arcs if arc.start == 0 and not arc.is_unknown)
            if not cuts.unknown and any(len(stem) >= _SHORTEST_STEM for stem in stems):
                return word[:end]
        return ""

    def _cut(self, text: str) -> Cuts:
        first, last = self._next_word(text, 0), _Place(len(text))
        steps = self._steps(text, first)
        # The paths that leave the fewest words unknown.
        cost = {last: 0}
        for place in sorted(steps, reverse=True):
            costs = [cost[end] + (morph is None) for end, morph in steps[place] if end in cost]
            if costs:
                cost[place] = min(costs)
        reached, kept = {first}, list[tuple[_Place, _Place, _Morph | None]]()
        for place in sorted(steps):
            for end, morph in steps[place] if place in reached else ():
                if cost.get(end) == cost[place] - (morph is None):
                    reached.add(end)
                    kept.append((place, end, morph))
        if len(reached) > limits.CUT_PLACES:
            raise LimitError(
                f"the words can be cut at more than {limits.CUT_PLACES} places, which is the limit"
            )
        number = {place: index for index, place in enumerate(sorted(reached))}
        arcs = dict.fromkeys(
            Arc(number[start], number[end], morph.form, morph.only_affixes)
            if morph
            else Arc(number[start], number[end], symbol(_word_at(text, start.offset)), is_unknown=True)
            for start, end, morph in kept
        )
        unknown = dict.fromkeys(arc.form for arc in arcs if arc.is_unknown)
        return Cuts(tuple(arcs), tuple(unknown), text, tuple(place.offset for place in number))

    def _next_word(self, text: str, offset: int) -> _Place:
        """Past spaces, and any punctuation for which the grammar has no entry."""
        while offset < len(text) and (
            text[offset] == " "
            or (text[offset] in _PUNCTUATION and not self._openers.has_start(text[offset]))
        ):
            offset += 1
        return _Place(offset)

    def _after(self, text: str, end: int, morph: _Morph) -> _Place | None:
        if end == len(text) or text[end] == " " or text[end] in _PUNCTUATION or text[end - 1] in _PUNCTUATION:
            return None if morph.is_prefix else self._next_word(text, end)
        return _Place(end, not (morph.is_prefix or text[end - 1] == "-"))

    def _steps(self, text: str, first: _Place) -> dict[_Place, list[tuple[_Place, _Morph | None]]]:
        """Where each place leads, and by which morph; by `None`, past a whole word as unknown."""
        key, waiting = _key(text), [first]
        steps: dict[_Place, list[tuple[_Place, _Morph | None]]] = {}
        while waiting:
            place = waiting.pop()
            if place in steps or place.offset == len(text):
                continue
            start = place.offset
            found = list((self._suffixes if place.after_stem else self._openers).at(text, key, start))
            if place.after_stem and text[start] in _JOINERS:
                # A written hyphen joins any two entries; an apostrophe only comes before a suffix.
                joins_any = text[start] == "-"
                found += self._openers.at(text, key, start + 1) if joins_any else ()
                found += [
                    (end, morph)
                    for end, morph in self._suffixes.at(text, key, start + 1)
                    if not (joins_any and morph.only_affixes)
                ]
            steps[place] = [(after, each) for end, each in found if (after := self._after(text, end, each))]
            if not place.after_stem and (start == 0 or text[start - 1] in " " + _PUNCTUATION):
                steps[place].append((self._next_word(text, start + len(_word_at(text, start))), None))
            waiting += [after for after, _ in steps[place]]
        return steps
