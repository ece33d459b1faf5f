"""Splitting a written token into its syntactic words, by the longest ending that a treebank has shown.

If most tokens in `-ydi` are split before it, so is a new one: `evdeydi` is `evde` and `ydi`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ccglab_bridge.ccg.names import shared_letters
from ccglab_bridge.data.sentences.values import Sentence

_CONTEXT_LETTERS = 5
_WHOLE = "^"


class Parting(NamedTuple):
    """Drop a token's last letters, and add `words`: the first of them completes what is left."""

    dropped: int
    words: Sequence[str]


Partings: TypeAlias = Mapping[str, Parting]
"""By lower-case ending; a whole token begins with `^`."""

_UNSPLIT = Parting(0, ("",))


def _endings(token: str) -> Iterator[str]:
    """Longest first."""
    marked = _WHOLE + token.replace("İ", "i").lower()
    return (marked[start:] for start in range(len(marked)))


def _parting(token: str, partings: Partings) -> Parting:
    return next(filter(None, map(partings.get, _endings(token))), _UNSPLIT)


def words_of(token: str, partings: Partings) -> list[str]:
    dropped, (rest, *others) = _parting(token, partings) if partings else _UNSPLIT
    first = token[: len(token) - dropped] + rest
    if not (others and first and dropped <= len(token)):
        return [token]
    words = [first.capitalize() if dropped == len(token) and token[0].isupper() else first, *others]
    if len("".join(words)) == len(token) and "".join(words).lower() == token.replace("İ", "i").lower():
        starts = [len("".join(words[:at])) for at in range(len(words))]
        return [token[start : start + len(word)] for start, word in zip(starts, words, strict=True)]
    return words


def learn_partings(sentences: Iterable[Sentence]) -> dict[str, Parting]:
    """A decision list that keeps an ending only where it overrules the shorter ones."""
    uses: dict[str, Counter[Parting]] = defaultdict(Counter)
    written = Counter(
        (form, *[word.form for word in sentence.words[start:end]])
        for sentence in sentences
        for start, end, form, _ in sentence.tokens()
    )
    for forms, count in written.items():
        token, *words = [each.replace("İ", "i").lower() for each in forms]
        kept = shared_letters(token, words[0])
        uses[token][Parting(len(token) - kept, (words[0][kept:], *words[1:]))] += count
    usual = {token: counts.most_common(1)[0][0] for token, counts in uses.items()}
    telling = {
        token[-size:]
        for token, parting in usual.items()
        if parting != _UNSPLIT
        for size in range(max(parting.dropped, 1), min(parting.dropped + _CONTEXT_LETTERS, len(token)) + 1)
    }
    votes: dict[str, Counter[Parting]] = defaultdict(Counter)
    for token, parting in usual.items() if telling else ():
        for ending in telling.intersection(_endings(token)):
            votes[ending][parting if parting.dropped <= len(ending) else _UNSPLIT] += 1
    partings: dict[str, Parting] = {}
    for ending in sorted(votes, key=lambda ending: (len(ending), ending)):
        parting, count = votes[ending].most_common(1)[0]
        if count > votes[ending][_parting(ending, partings)] + 1:
            partings[ending] = parting
    return partings | {
        _WHOLE + token: own for token, own in usual.items() if own != _parting(token, partings)
    }
