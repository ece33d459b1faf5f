"""Weights for stems: those seen, those that known lemmas are likely to have, and those of new lemmas."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import exp, log
from typing import Any, TypeAlias

from ccglab_bridge.learners.lattice.edits import Change
from ccglab_bridge.learners.lattice.lexicon import ENDING, Guess, Stem, by_longest_ending
from ccglab_bridge.learners.lattice.words import Word

_Kind: TypeAlias = tuple[str, int]
"""A word class and the number of a change."""

RARE = 2
KEPT_KINDS = 24
LIKELY_STEM = 0.02
"""A known lemma gets an entry for each unseen stem that has this probability."""
LEAST_LETTER_COST = 2.5


def weigh_stems(words: Sequence[Word]) -> dict[str, Any]:
    """The fields of `Lexicon` that concern stems."""
    changes = sorted({Change(), *(word.change for word in words)})
    number = {change: index for index, change in enumerate(changes)}
    by_lemma = _kinds_by_ending((word.lemma, (word.word_class, number[word.change])) for word in words)
    by_lemma_ending = {ending: _guesses(kinds, 0, 0.003) for ending, kinds in by_lemma.items()}

    # New lemmas are like the rare ones: a frequent stem may be of a closed class.
    rare = [word for word in words if word.tokens <= RARE] or words
    seen = dict.fromkeys((word.stem, (word.word_class, number[word.change])) for word in rare)
    letters = Counter("".join(stem for stem, _ in seen))
    entropy = -sum(count * log(count / letters.total()) for count in letters.values()) / letters.total()
    letter_cost = max(LEAST_LETTER_COST, 0.9 * entropy)
    by_stem = _kinds_by_ending(seen)
    gains = _ending_gains([stem for stem, _ in seen], by_stem, letter_cost)
    rows = Counter(word.lemma for word in words for _ in range(min(word.tokens, 2)))
    once = sum(count == 1 for count in rows.values())
    return {
        "stems": _known_stems(words, changes, by_lemma_ending),
        "changes": changes,
        "by_lemma_ending": by_lemma_ending,
        "by_stem_ending": {ending: _guesses(kinds, gains[ending], 0.02) for ending, kinds in by_stem.items()},
        "letter_weight": -round(letter_cost, 3),
        "new_lemma_weight": round(log((once + 0.5) / (sum(word.tokens for word in words) + 1)), 3),
    }


def _kinds_by_ending(examples: Iterable[tuple[str, _Kind]]) -> dict[str, dict[_Kind, float]]:
    """The probability of each kind given an ending, backing off to shorter endings (Witten-Bell)."""
    counts: dict[str, Counter[_Kind]] = defaultdict(Counter)
    for (text, kind), count in Counter((text[-ENDING:], kind) for text, kind in examples).items():
        for start in range(len(text) + 1):
            counts[text[start:]][kind] += count
    table: dict[str, dict[_Kind, float]] = {}
    for ending in sorted(counts, key=len):
        kinds, total = counts[ending], counts[ending].total()
        if not ending:
            table[ending] = {kind: count / total for kind, count in kinds.items()}
        elif total > 1 or len(ending) < 3:
            shared = len(kinds) / (total + len(kinds))
            mixed = {kind: shared * share for kind, share in table[ending[1:]].items()}
            for kind, count in kinds.items():
                mixed[kind] = mixed.get(kind, 0) + count / (total + len(kinds))
            table[ending] = dict(Counter(mixed).most_common(KEPT_KINDS))
    return table


def _guesses(kinds: dict[_Kind, float], gain: float, least: float) -> list[Guess]:
    """The likeliest kinds, best first, and each class's best however unlikely."""
    ranked = sorted(kinds.items(), key=lambda item: (-item[1], item[0]))
    best = {kind[0]: kind for kind, _ in reversed(ranked)}
    return [
        (*kind, round(log(share) + gain, 3))
        for place, (kind, share) in enumerate(ranked)
        if (share >= least and place < KEPT_KINDS) or best[kind[0]] == kind
    ]


def _ending_gains(stems: list[str], endings: Iterable[str], letter_cost: float) -> dict[str, float]:
    """How much likelier each ending is than as many letters of average probability."""
    counts = Counter(stem[len(stem) - n :] for stem in stems for n in range(min(ENDING, len(stem)) + 1))
    gains = {"": 0.0}
    for ending in sorted(filter(None, endings), key=len):
        share = (counts[ending] - 0.5 + 8 * exp(-letter_cost)) / (counts[ending[1:]] + 8)
        gains[ending] = gains[ending[1:]] + log(share) + letter_cost
    return gains


def _known_stems(
    words: Sequence[Word], changes: list[Change], by_lemma_ending: dict[str, list[Guess]]
) -> dict[str, list[Stem]]:
    seen: dict[tuple[str, str], Counter[Change]] = defaultdict(Counter)
    for word in words:
        seen[word.lemma, word.word_class][word.change] += word.tokens
    total = sum(word.tokens for word in words)
    names = {change: str(change) for change in changes}
    stems: dict[str, list[Stem]] = defaultdict(list)
    for (lemma, word_class), counts in sorted(seen.items()):
        likely = {
            changes[change]: exp(weight)
            for guessed_class, change, weight in by_longest_ending(by_lemma_ending, lemma)
            if guessed_class == word_class
        }
        mass, tokens = sum(likely.values()), counts.total()
        shares = {change: share / mass for change, share in likely.items() if share >= LIKELY_STEM * mass}
        shares.setdefault(Change(), 0.01)
        for change, count in counts.items():
            shares[change] = shares.get(change, 0) + count
        made = set()
        for change, share in sorted(shares.items(), key=lambda item: (-item[1], item[0])):
            if (stem := change.apply(lemma)) and stem not in made:
                made.add(stem)
                # Lemmas that share a stem never tie, so that every parser ranks them alike.
                weight = round(log(tokens / total * share / (tokens + 1)), 2) or 0.0
                while any(weight == other[3] for other in stems[stem]):
                    weight = round(weight - 0.01, 2)
                stems[stem].append((lemma, word_class, names[change], weight))
    return dict(sorted(stems.items()))
