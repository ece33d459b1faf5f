"""How a lemma becomes a stem: letter by letter, and as a change that other lemmas can share."""

from functools import lru_cache
from typing import NamedTuple

from ccglab_bridge.jit import Text, compilable, letters_of, stored, text_of

SAME = "\x01"
"""In an action or a pattern: the lemma's own letter, whichever it is."""
SAME_LETTER = ord(SAME)

_SKEW = 0.4


class Change(NamedTuple):
    """What replaces the two ends of a lemma: `kitap` to `kitab` is `("", "", "p", "b")`."""

    old_head: str = ""
    new_head: str = ""
    old_tail: str = ""
    new_tail: str = ""

    def __str__(self) -> str:
        old, new = f"{self.old_head}~{self.old_tail}", f"{self.new_head}~{self.new_tail}"
        return f"{old}>{new}".replace(SAME, "_")

    def apply(self, text: str) -> str | None:
        """`text` changed, or `None` if it does not have these ends."""
        letters: list[int] = []
        old_head, new_head, old_tail, new_tail = map(letters_of, self)
        fits = rewrite_ends(letters_of(text), old_head, new_head, old_tail, new_tail, letters)
        return text_of(letters) if fits else None


@compilable
def rewrite_ends(
    text: Text, old_head: Text, new_head: Text, old_tail: Text, new_tail: Text, result: list[int]
) -> bool:
    """Whether `text` has the old ends. If so, `result` is now `text` with the new ones."""
    start, end = len(old_head), len(text) - len(old_tail)
    if start > end or not (_fits(text[end:], old_tail) and _fits(text, old_head)):
        return False
    result.clear()
    _fill(text, old_head, new_head, result)
    stored(result, text[start:end])
    _fill(text[end:], old_tail, new_tail, result)
    return True


@compilable
def _fits(text: Text, pattern: Text) -> bool:
    at = 0
    while at < len(pattern) and (pattern[at] == SAME_LETTER or pattern[at] == text[at]):
        at += 1
    return at == len(pattern)


@compilable
def _fill(text: Text, old: Text, new: Text, result: list[int]) -> None:
    """Each `SAME` of `new` is the letter of `text` under the next one of `old`."""
    at = 0
    for letter in new:
        if letter == SAME_LETTER:
            while old[at] != SAME_LETTER:
                at += 1
            at += 1
        result.append(text[at - 1] if letter == SAME_LETTER else letter)


@compilable
def difference(one: Text, other: Text) -> int:
    """How many letters of the longer text lie between the ends that the two share."""
    shorter, head, tail = min(len(one), len(other)), 0, 0
    while head < shorter and one[head] == other[head]:
        head += 1
    while head + tail < shorter and one[-1 - tail] == other[-1 - tail]:
        tail += 1
    return max(len(one), len(other)) - head - tail


@lru_cache(maxsize=1 << 17)
def change_of(lemma: str, stem: str) -> Change:
    """The change from one to the other; the longest stretch that it keeps may be of any length."""
    if lemma == stem:
        return Change()
    old, new = [], []
    for letter, action in zip(lemma, actions_of(lemma, stem), strict=True):
        old.append(SAME if SAME in action else letter)
        before, kept, after = action.partition(SAME)
        new.append(before + kept + after.replace(SAME, letter))
    best, start = (0, 0, 0), 0
    for index, action in enumerate(new):
        if SAME not in action:
            start = index + 1
            continue
        if action[0] != SAME:
            start = index
        # The opening stretch is preferred, since changes are mostly counted from the end.
        length = index + 1 - start + (2 if start == 0 and index else 0)
        best = max(best, (length, start, index + 1))
        if action[-1] != SAME:
            start = index + 1
    _, start, end = best
    if start == end:
        return Change("", "", lemma, "".join(new))
    new_head = "".join(new[:start]) + new[start].partition(SAME)[0]
    new_tail = new[end - 1].partition(SAME)[2] + "".join(new[end:])
    return Change("".join(old[:start]), new_head, "".join(old[end:]), new_tail)


def longest_match(lemma: str, form: str) -> tuple[int, int, int]:
    """The start in each, and the length, of the first longest stretch that the two share.

    A short stretch that joins the beginning of one word to the end of the other gives way to a
    straighter one. Of single letters, the most central is taken.
    """
    if (at := form.find(lemma)) >= 0:
        return 0, at, len(lemma)
    start = length = 0
    for index in range(len(lemma)):
        while index + length < len(lemma) and lemma[index : index + length + 1] in form:
            start, length = index, length + 1

    def worth(match: tuple[int, int, int]) -> float:
        left = match[1] - match[0]
        right = len(form) - len(lemma) - left
        skew = min(abs(left), abs(right)) if left * right < 0 else 0
        off_centre = abs(2 * match[0] + 1 - len(lemma)) + abs(2 * match[1] + 1 - len(form))
        return match[2] - _SKEW * skew - (0.01 * off_centre if match[2] == 1 else 0)

    best = start, form.find(lemma[start : start + length]), length
    if length > 3 or worth(best) == length:
        return best
    rivals = (
        (index, at, size)
        for size in range(length, 0, -1)
        for index in range(len(lemma) - size + 1)
        for at in range(max(0, index - 8), index + 9)
        if form.startswith(lemma[index : index + size], at)
    )
    return max([best, *rivals], key=worth)


@lru_cache(maxsize=1 << 17)
def rewrite(old: str, new: str) -> tuple[float, tuple[str, ...]]:
    """The cheapest way from `old` to `new`: its cost, then what is put first and what each letter becomes."""
    if not old:
        return float(len(new)), (new,)
    if not new:
        return 0.6 * len(old), ("",) * (len(old) + 1)
    cost, steps = rewrite(old[:-1], new)
    best = cost + 0.6, (*steps, "")
    cost, steps = rewrite(old[:-1], new[:-1])
    kept = old[-1] == new[-1]
    if cost + (not kept) < best[0] - 1e-9:
        best = cost + (not kept), (*steps, SAME if kept else new[-1])
    cost, steps = rewrite(old, new[:-1])
    if cost + 1 < best[0] + 1e-9:
        best = cost + 1, (*steps[:-1], steps[-1] + new[-1])
    return best


@lru_cache(maxsize=1 << 17)
def actions_of(lemma: str, stem: str) -> tuple[str, ...]:
    """What each letter of `lemma` becomes in `stem`. An added letter goes with its neighbour."""
    if lemma == stem:
        return (SAME,) * len(lemma)
    start, at, length = longest_match(lemma, stem)
    if not length:
        return (*[""] * (len(lemma) - 1), stem)
    _, left = rewrite(lemma[:start][::-1], stem[:at][::-1])
    _, right = rewrite(lemma[start + length :], stem[at + length :])
    middle = [SAME] * length
    middle[0] = left[0][::-1] + middle[0]
    middle[-1] += right[0]
    actions = [*(step[::-1] for step in left[:0:-1]), *middle, *right[1:]]
    return tuple(
        SAME * 2 if action in (SAME + letter, letter + SAME) else action
        for letter, action in zip(lemma, actions, strict=True)
    )
