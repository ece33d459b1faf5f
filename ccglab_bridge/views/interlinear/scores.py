"""The scores of annotated text as a table."""

from collections.abc import Mapping

from ccglab_bridge.evaluation.annotation import GroupScores
from ccglab_bridge.evaluation.table import Table


def annotation_table(scores: Mapping[str, GroupScores]) -> Table:
    measures = list(scores["all words"].accuracy)
    rows = [[name, group.words, *map(group.accuracy.get, measures)] for name, group in scores.items()]
    if "lemma" in measures:
        note = "Features are the universal ones, as in CoNLL 2018; `all` needs the lemma and every tag."
    else:
        note = "Glosses are compared by their place in the sentence, as in SIGMORPHON 2023."
    return Table(["", "tokens", *measures], rows, "Words in their sentences, % right", note)
