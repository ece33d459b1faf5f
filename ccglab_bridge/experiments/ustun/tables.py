"""The thesis's tables as plain data, with its figures beside ours."""

from collections.abc import Sequence
from typing import Any

from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.ccg.terms import constants
from ccglab_bridge.evaluation.browsing import heaviest_first
from ccglab_bridge.evaluation.metrics import PrecisionRecall
from ccglab_bridge.evaluation.ranks import percent
from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.experiments.runs import Json
from ccglab_bridge.experiments.ustun import published
from ccglab_bridge.experiments.ustun.scoring import ERROR_CLASSES
from ccglab_bridge.learners.morphogenlex.genlex import SUFFIX_TAG

_GROUPS = ("N", "V", "all")
_SIDE_BY_SIDE = ["", "Nouns", "Nouns (thesis)", "Verbs", "Verbs (thesis)", "Total", "Total (thesis)"]
_NONE = (None, None, None)
_CENSUS = ("Word forms", "Roots", "With 4 suffixes", "With 3 suffixes", "With 2 suffixes", "With 1 suffix")


def _beside(label: str, ours: Sequence[Any], theirs: Sequence[Any] = _NONE) -> list[Any]:
    return [label, *(cell for pair in zip(ours, theirs, strict=True) for cell in pair)]


def _counts(tally: Json, key: str) -> list[int]:
    return [tally[group][key] for group in _GROUPS]


def _shares(tally: Json, key: str) -> list[float | None]:
    return [percent(tally[group][key], tally[group]["words"]) for group in _GROUPS]


def data_table(words: Json) -> Table:
    rows = []
    for part, name, theirs in (
        ("train", "Training", published.TRAINING_SET),
        ("test", "Test", published.TEST_SET),
    ):
        nouns, verbs = (words[part].get(category, [0] * len(_CENSUS)) for category in ("N", "V"))
        for label, noun, verb, printed in zip(_CENSUS, nouns, verbs, theirs, strict=True):
            rows.append(_beside(f"{name}: {label.lower()}", (noun, verb, noun + verb), printed))
    note = (
        "The thesis prints 480 test nouns, and 102 test verbs with one suffix; its totals require 380 and 2."
    )
    return Table(_SIDE_BY_SIDE, rows, "Table 4.4: training and test words", note)


def dropped_table(words: Json) -> Table:
    train, held_out = words["dropped"]["train"], words["dropped"]["held_out"]
    rows = [
        ["Read", words["rows"]["train"], words["rows"]["held_out"]],
        *([f"Dropped: {why}", train.get(why, 0), held_out.get(why, 0)] for why in {**train, **held_out}),
        [
            "Kept",
            *(words["rows"][part] - sum(words["dropped"][part].values()) for part in ("train", "held_out")),
        ],
    ]
    note = (
        f"{words['tuning_words']:,} held-out words are the tuning set. dropped.tsv lists every dropped row."
    )
    return Table(["", "Training", "Held out"], rows, "Rows of the word tables", note)


def comprehension_table(tally: Json) -> Table:
    rows = [
        _beside("Words", _counts(tally, "words"), published.WORDS),
        _beside("Correct meanings", _counts(tally, "correct"), published.CORRECT),
        _beside("Accuracy %", _shares(tally, "correct"), published.ACCURACY),
        _beside("Top-3 accuracy %", _shares(tally, "top3")),
    ]
    note = "A word with no segmentation or no parse is wrong. The thesis prints its total of 364 as 374."
    return Table(_SIDE_BY_SIDE, rows, "Table 6.1: word comprehension", note)


def errors_table(tally: Json) -> Table:
    rows = [
        [name.capitalize(), *(tally[group]["errors"][name] for group in _GROUPS)] for name in ERROR_CLASSES
    ]
    note = "A category mismatch has the right number of suffixes, but a wrong meaning."
    return Table(["", "Nouns", "Verbs", "Total"], rows, "Errors", note)


def functions_table(tally: Json) -> Table:
    gold, predicted, right = (
        _counts(tally, key) for key in ("functions", "predicted_functions", "correct_functions")
    )
    overlaps = list(map(PrecisionRecall.of, right, predicted, gold))
    rows = [
        _beside("Functions", gold, published.FUNCTIONS),
        _beside("Predicted", predicted, published.PREDICTED_FUNCTIONS),
        _beside("Correct", right, published.CORRECT_FUNCTIONS),
        _beside("Precision %", [each.precision for each in overlaps], published.PRECISION),
        _beside("Recall %", [each.recall for each in overlaps], published.RECALL),
        _beside("F-score %", [each.f1 for each in overlaps], published.F_SCORE),
    ]
    note = "The thesis's predicted nouns and verbs do not add up to its total; they stand here as printed."
    return Table(_SIDE_BY_SIDE, rows, "Table 6.2: functions in the predicted meanings", note)


def lexicon_figures(grammar: Grammar) -> Json:
    suffixes = [entry for entry in grammar.entries if entry.tag == SUFFIX_TAG]
    heaviest = heaviest_first(suffixes)[: len(published.TOP_ENTRIES)]
    return {
        "entries": len(grammar.entries),
        "root_entries": len(grammar.entries) - len(suffixes),
        "suffix_entries": len(suffixes),
        "substrings": len({entry.form for entry in suffixes}),
        "heaviest": [
            [entry.form.text, str(entry.category), constants(entry.lf)[0].name.text, entry.weight]
            for entry in heaviest
        ],
    }


def lexicon_table(lexicon: Json, corpus_tokens: int | None, pairs: int) -> Table:
    rows: list[list[Any]] = [
        ["Corpus tokens", corpus_tokens, published.CORPUS_TOKENS],
        ["Training pairs, one for each kept split", pairs, None],
        ["Entries", lexicon["entries"], published.ENTRIES],
        ["Root entries", lexicon["root_entries"], published.ROOT_ENTRIES],
        ["Suffix entries", lexicon["suffix_entries"], published.SUFFIX_ENTRIES],
        ["Distinct substrings", lexicon["substrings"], published.SUBSTRINGS],
    ]
    return Table(["", "Ours", "Thesis"], rows, "Section 6.2: the lexicon")


def top_entries_table(lexicon: Json) -> Table:
    columns = [
        "Suffix",
        "Type",
        "Function",
        "Weight",
        "Suffix (thesis)",
        "Function (thesis)",
        "Weight (thesis)",
    ]
    rows = [
        [*ours, *theirs] for ours, theirs in zip(lexicon["heaviest"], published.TOP_ENTRIES, strict=False)
    ]
    return Table(columns, rows, f"Table 6.3: the {len(rows)} heaviest entries")


def learners_table(morphogenlex: Json, lattice: Json) -> Table:
    ours = {"MorphoGenLex, this run": morphogenlex, "Lattice learner, this run": lattice}
    rows: list[list[Any]] = [["MorphoGenLex, in the thesis", *published.ACCURACY, None]]
    rows += [[name, *_shares(tally, "correct"), _shares(tally, "top3")[-1]] for name, tally in ours.items()]
    note = "The lattice learner has the same training and test words and is given the lemma, but no vectors."
    return Table(["", "Nouns", "Verbs", "Total", "Top 3"], rows, "Accuracy by learner, %", note)
