"""Which cells a lemma's table has: the bundles of its class, with one dimension across the top."""

from collections import Counter
from collections.abc import Sequence

from ccglab_bridge.data.tags import CLOSE
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphotactics.dimensions import Dimensions
from ccglab_bridge.learners.model import ParadigmCell

_MOST_COLUMNS = 8


def paradigm_cells(factors: Factors, word_class: str, wanted: Sequence[str]) -> list[ParadigmCell]:
    """Row by row, the commonest first. Each has the `wanted` tags, even if training never had it so."""
    classes = factors.classes
    dimensions = factors.morphotactics(classes.groups[word_class]).dimensions
    own = {
        tags.tokens: count for tags, count in factors.bundles.items() if classes.class_of(tags) == word_class
    }
    derived = [category for category, _ in classes.stretches((word_class, *wanted))]
    bundles: Counter[tuple[str, ...]] = Counter()
    for tokens, count in own.items():
        # A word of another class is another word, unless it was asked for.
        if [category for category, _ in classes.stretches(tokens)] == derived:
            merged = tokens
            for tag in wanted:
                merged = _with(merged, tag, wanted.count(tag), dimensions)
            if set(tokens) <= set(merged) and (merged in own or dimensions.conflict(merged) is None):
                bundles[merged] += count
    columns = _columns(bundles, wanted, dimensions)
    rows: Counter[tuple[str | None, ...]] = Counter()
    for tokens, count in bundles.items():
        last = max((at for at, tag in enumerate(tokens) if tag in columns), default=None)
        rows[tuple(None if at == last else tag for at, tag in enumerate(tokens))] += count
    cells = []
    for row, _ in rows.most_common():
        label = factors.bundle(tuple(filter(None, row)))
        for column in columns if None in row else [""]:
            tokens = tuple(tag or column for tag in row)
            if tokens in own or dimensions.conflict(tokens) is None:
                cells.append(ParadigmCell(label, column.removesuffix("("), factors.bundle(tokens)))
    return cells


def _with(tokens: tuple[str, ...], tag: str, times: int, dimensions: Dimensions) -> tuple[str, ...]:
    """`tokens` with `tag` before the first one that is known to follow it."""
    if tokens.count(tag) >= times:
        return tokens
    at = next((at for at, other in enumerate(tokens) if at and dimensions.precedes(tag, other)), len(tokens))
    return (*tokens[:at], tag, *tokens[at:])


def _columns(bundles: Counter[tuple[str, ...]], wanted: Sequence[str], dimensions: Dimensions) -> list[str]:
    """The values of the dimension that saves most rows."""
    uses = Counter(tag for tokens in bundles for tag in set(tokens[1:]) if tag not in wanted and tag != CLOSE)
    choices = [[tag for tag in members if tag in uses] for members in dimensions.members.values()]
    fitting = [tags for tags in choices if 1 < len(tags) <= _MOST_COLUMNS]
    best = max(fitting, key=lambda tags: sum(map(uses.__getitem__, tags)) * (1 - 1 / len(tags)), default=[])
    # Persons read best in their own order, singulars first.
    return (
        sorted(best, key=lambda tag: ("SG" not in tag, tag))
        if all(tag[0].isdigit() for tag in best)
        else best
    )
