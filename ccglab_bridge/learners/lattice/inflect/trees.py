"""What the tags alone say: decision trees that expect each slot's skeleton, and each class's change of stem.

A network learns slowly that a tag's absence matters. In Finnish the tree finds that the singular of a past
is `-n_t` only if the bundle has PRF. A split stands if it raises the Dirichlet-multinomial evidence by more
than it costs to name the tag.
"""

from collections import Counter, defaultdict
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import gammaln

from ccglab_bridge.learners.lattice.edits import Change, change_of
from ccglab_bridge.learners.lattice.inflect.bundles import Question, TagTrees
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Inventory, skeleton_number
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.segmented import Alignment

_CONCENTRATION = 0.5
"""For how many words a node's own shares count, as its children's prior."""
_DEEPEST = 16


def grown_trees(alignment: Alignment, inventory: Inventory, numbering: Numbering) -> TagTrees:
    phonology, order, words = alignment
    bundles = {tags: row for row, tags in enumerate(dict.fromkeys(word.tags for word in words))}
    seen: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    for (tags, morphs), count in Counter((word.tags, word.morphs) for word in words).items():
        filled = {slot: phonology.skeleton(text) for slot, text in morphs}
        for slot in order.of(tags.tokens):
            rank = order.rank[slot]
            seen[rank][bundles[tags], skeleton_number(inventory, rank, filled.get(slot, ""))] += count
    changes: dict[Change, int] = {}
    for word in words:
        tree = len(order.slots) + numbering.classes[order.classes.class_of(word.tags)]
        seen[tree][
            bundles[word.tags], changes.setdefault(change_of(word.lemma, word.stem), len(changes))
        ] += 1
    cells = [(row, tag) for tags, row in bundles.items() for tag in set(numbering.of_bundle(tags.tokens))]
    places: Any = tuple(zip(*cells, strict=True))
    has_tag: Any = csr_array((np.ones(len(cells)), places))
    questions, roots = [Question(NONE, NONE, NONE, NONE)], [0] * (len(order.slots) + len(numbering.classes))
    for tree, counts in seen.items():
        rows, answers = np.array([*counts]).T
        # More words of one bundle say little more about which of its tags matter.
        roots[tree] = _grow(has_tag[rows], answers, np.sqrt([*counts.values()]), _DEEPEST, questions)
    return TagTrees(questions, roots)


def _grow(
    has_tag: Any, answers: NDArray[np.intp], counts: NDArray[np.float64], depth: int, tree: list[Question]
) -> int:
    """Add a node for these rows after its children, and give its place."""
    kinds, columns = np.unique(answers, return_inverse=True)
    total, tags = np.bincount(columns, counts), np.unique(has_tag.indices)
    node = Question(NONE, NONE, NONE, int(kinds[total.argmax()]))
    if depth and len(kinds) > 1:
        tally = csr_array((counts, columns, np.arange(len(counts) + 1)))
        present, prior = (has_tag.T @ tally)[tags].toarray(), _CONCENTRATION * total / total.sum()
        gains = _evidence(present, prior) + _evidence(total - present, prior) - _evidence(total, prior)
        if gains.max() > log(1 + len(tags)):
            tag = int(tags[gains.round(6).argmax()])
            has = has_tag[:, [tag]].toarray().ravel() > 0
            yes, no = (_grow(has_tag[at], answers[at], counts[at], depth - 1, tree) for at in (has, ~has))
            node = Question(tag, yes, no, node.answer)
    tree.append(node)
    return len(tree) - 1


def _evidence(counts: NDArray[Any], prior: NDArray[np.float64]) -> Any:
    """The log probability of each row of counts."""
    whole = gammaln(counts.sum(axis=-1) + _CONCENTRATION) - gammaln(_CONCENTRATION)
    return (gammaln(counts + prior) - gammaln(prior)).sum(axis=-1) - whole
