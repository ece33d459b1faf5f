"""A tag scheme learned from a word table, as the TOML that a person would otherwise write.

From `talo talossa N;IN+ESS;SG` and `talo taloissa N;IN+ESS;PL`, among other rows: `SG` and `PL` never
meet, so they are values of one slot. That slot comes before the slot of `IN+ESS`, because it shows in
the first letters of an ending and the case in the last. `SG` is silent, because its words are the
shorter and no two bundles differ by it alone. Neighbouring slots, such as person and number, fuse
until the words have room for a suffix in each.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from math import log
from statistics import fmean, multimode
from typing import NamedTuple, TypeAlias

from ccglab_bridge.data.rows import Row
from ccglab_bridge.errors import InputError

LEARNED = "learned"
"""Stands in place of a scheme's name."""

_LETTERS_LOST = 3
"""How many of a root's last letters a stem may lack."""
_EDGE_LETTERS = 2
_MOST_SUFFIXES = 3
"""CCGlab lists every derivation of a word, and their number is exponential in this."""
_CROWDED_SHARE = 0.02
"""Of the words, those that may be left with more functions than they have room for."""
_HEADER = "# Learned from the word table. To improve it, edit a copy and give that as the scheme.\n"


_Tags: TypeAlias = frozenset[str]
"""A slot's tags; or those of them that one word has, which make one function."""


class _Ending(NamedTuple):
    letters: str
    tags: _Tags


def _shared_start(first: str, second: str) -> str:
    return next(first[:end] for end in range(len(first), -1, -1) if second.startswith(first[:end]))


def _citation_letters(rows: Sequence[Row]) -> int:
    """How many last letters of a lemma its forms most often lack: three for `gel-mek`."""
    return max(multimode(len(row.lemma) - len(_shared_start(row.lemma, row.form)) for row in rows))


def _exclusive_groups(endings: Sequence[_Ending]) -> list[_Tags]:
    """Tags that never share a bundle, nor differ in the key of `key=value`; commonest first."""
    company: dict[str, set[str]] = defaultdict(set)
    for bundle in {each.tags for each in endings}:
        for tag in bundle:
            company[tag] |= bundle
    counts = Counter(tag for each in endings for tag in each.tags)
    groups: dict[str, list[set[str]]] = defaultdict(list)
    for tag in sorted(counts, key=lambda tag: (-counts[tag], tag)):
        under_key = groups[tag.rpartition("=")[0]]
        if (group := next(filter(company[tag].isdisjoint, under_key), None)) is None:
            under_key.append({tag})
        else:
            group.add(tag)
    return [frozenset(group) for under_key in groups.values() for group in under_key]


def _doubt(cases: Iterable[tuple[str, _Tags]]) -> float:
    """The conditional entropy of tags, given some letters, times the number of cases."""
    joint, letters_seen = Counter(cases), Counter[str]()
    for (letters, _), count in joint.items():
        letters_seen[letters] += count
    return sum(count * log(letters_seen[letters] / count) for (letters, _), count in joint.items())


def _lateness(slot: _Tags, endings: Sequence[_Ending]) -> float:
    """From 0, if an ending's first letters tell which of the slot's tags it has, to 1 if its last do."""
    first = _doubt((letters[:_EDGE_LETTERS], slot & tags) for letters, tags in endings)
    last = _doubt((letters[-_EDGE_LETTERS:], slot & tags) for letters, tags in endings)
    return round(first / (first + last), 9) if first + last else 0.5


def _overt_values(slots: Sequence[_Tags], endings: Sequence[_Ending]) -> list[_Tags]:
    """The slots' values in order, less those that tell nothing apart, tried from the shortest up."""
    spelled: dict[_Tags, set[str]] = defaultdict(set)
    lengths: dict[_Tags, list[int]] = defaultdict(list)
    for letters, tags in endings:
        spelled[tags].add(letters)
        for slot in slots:
            lengths[slot & tags].append(len(letters))
    overt = sorted(filter(None, lengths), key=lambda value: (fmean(lengths[value]), sorted(value)))
    meanings = {tags: {slot & tags for slot in slots} for tags in spelled}

    def tells_apart(values: set[_Tags]) -> bool:
        # Bundles with an ending in common may be two names of one meaning. No function means no ending.
        shared: dict[frozenset[_Tags], set[str]] = {frozenset(): {""}}
        for tags, letters in spelled.items():
            meaning = frozenset(meanings[tags] & values)
            shared[meaning] = shared.get(meaning, letters) & letters
        return all(shared.values())

    for value in list(overt):
        if tells_apart(set(overt) - {value}):
            overt.remove(value)
    return [value for slot in slots for value in sorted(overt, key=sorted) if value <= slot]


def _functions(endings: Sequence[_Ending]) -> tuple[list[_Tags], list[_Tags]]:
    """The slots, and their values that have a suffix, innermost first."""
    lateness = {slot: _lateness(slot, endings) for slot in _exclusive_groups(endings)}
    slots = sorted(lateness, key=lateness.__getitem__)
    while True:
        overt = _overt_values(slots, endings)
        values = set(overt)
        crowded = sum(
            sum(slot & tags in values for slot in slots) > min(len(letters), _MOST_SUFFIXES)
            for letters, tags in endings
            if letters
        )
        if crowded <= _CROWDED_SHARE * len(endings):
            return slots, overt
        inner, outer = min(pairwise(slots), key=lambda pair: abs(lateness[pair[1]] - lateness[pair[0]]))
        lateness[inner | outer] = (lateness[inner] + lateness[outer]) / 2
        slots = [inner | outer if slot == inner else slot for slot in slots if slot != outer]


def _name(text: str, taken: Collection[str]) -> str:
    """`case=IN+ESS` as `case_IN_ESS`; CCGlab cannot tell names apart by their letter case."""
    name = "_".join(re.findall(r"[^\W_]+", text))
    name = name if name[:1].isalpha() else f"tag{name}"
    while name.upper() in map(str.upper, taken):
        name += "_"
    return name


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _word_class(category: str, part_of_speech: str, rows: Sequence[Row]) -> str:
    """One table of the scheme; nothing for words that do not inflect."""
    cut, endings = _citation_letters(rows), []
    for row in rows:
        stem = _shared_start(row.lemma[: len(row.lemma) - cut] or row.lemma, row.form)
        endings.append(_Ending(row.form[len(stem) :], frozenset(row.tags.features[1:])))
    slots, overt = _functions(endings)
    names: list[str] = []
    functions = []
    for value in overt:
        names.append(_name(" ".join(tag.rpartition("=")[2] for tag in sorted(value)).lower(), names))
        [slot] = filter(value.issubset, slots)
        longer = {tag for each in endings if value < slot & each.tags for tag in slot & each.tags - value}
        unless = f", unless = {_quoted(sorted(longer))}" if longer else ""
        functions.append(f"name = {_quoted(names[-1])}, when = {_quoted([' '.join(sorted(value))])}{unless}")
    silent = {tag for slot in slots for tag in slot}.difference(*overt)
    lines = [
        f"\n[{_quoted(category)}]",
        f"when = {_quoted([part_of_speech])}",
        f"silent = {_quoted(sorted(silent))}",
        *([f"lemma_ending = '{'.' * cut}$'"] if cut else []),
        "functions = [",
        *(f"    {{ {function} }}," for function in functions),
        "]",
        f"\n[{_quoted(category)}.stems]",
        *(f"'{'.' * lost}$' = [\"\"]" for lost in range(1, _LETTERS_LOST + 1)),
    ]
    return "\n".join(lines) + "\n" if names else ""


def learned_scheme_text(rows: Iterable[Row]) -> str:
    """A category for each first tag, with a function for each tag, or fused group, that has a suffix."""
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if " " not in row.form and row.tags.features:
            groups[row.tags.features[0]].append(row)
    classes: dict[str, str] = {}
    for part_of_speech, group in sorted(groups.items()):
        category = _name(part_of_speech.rpartition("=")[2].upper(), classes)
        classes[category] = _word_class(category, part_of_speech, group)
    if not any(classes.values()):
        raise InputError("no tag marks an ending, so no scheme can be learned; the first tag is the category")
    return _HEADER + "".join(classes.values())
