"""CCGlab's z-scoring, which brings trained weights back to a size that can be trained again.

Each weight w becomes (w - mean) / deviation, with the population's deviation: 1, 2 and 6 become
-0.93, -0.46 and 1.39.
"""

import logging
import math
from dataclasses import replace

from ccglab_bridge.ccg.grammar import Entry, Grammar, Item
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.errors import InputError

logger = logging.getLogger(__name__)


def z_score(grammar: Grammar, per_form: bool = False, cutoff: float | None = None) -> Grammar:
    """`grammar` with z-scores for weights.

    Args:
        grammar: If all its weights are equal, only `per_form` changes them, as in CCGlab.
        per_form: Compare each form's entries among themselves, and the unary rules likewise.
        cutoff: Drop the entries and rules whose z-score is below this.
    """
    groups: dict[Name | None, list[Item]] = {}
    for item in grammar.items:
        groups.setdefault(item.form if per_form and isinstance(item, Entry) else None, []).append(item)
    scores: dict[int, float] = {}
    for items in groups.values():
        varies = len({item.weight for item in items}) > 1
        if not (varies or per_form):
            logger.info("All weights are equal, so there is nothing to z-score or cut off")
            return grammar
        mean = math.fsum(item.weight for item in items) / len(items)
        deviation = math.dist([item.weight for item in items], [mean] * len(items)) / math.sqrt(len(items))
        scores |= {
            item.key: round((item.weight - mean) / deviation, 6) + 0.0 if varies else 0.0 for item in items
        }
    kept = [
        item.reweighted(scores[item.key])
        for item in grammar.items
        if cutoff is None or scores[item.key] >= cutoff
    ]
    if not kept:
        raise InputError(
            f"a cutoff of {cutoff} drops every entry; the highest z-score is {max(scores.values()):.3g}"
        )
    if cutoff is not None:
        logger.info("The cutoff drops %d of %d entries", len(scores) - len(kept), len(scores))
    return replace(grammar, items=tuple(kept))
