"""The thesis's tables as plain data, with its figures beside ours."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.ccg.terms import constants
from ccglab_bridge.data.schemes import RootedWord
from ccglab_bridge.evaluation.browsing import heaviest_first
from ccglab_bridge.evaluation.metrics import PrecisionRecall
from ccglab_bridge.evaluation.ranks import percent
from ccglab_bridge.evaluation.table import Cell, Table
from ccglab_bridge.experiments.runs import Json
from ccglab_bridge.experiments.ustun import published
from ccglab_bridge.experiments.ustun.choices import MAIN_RUNG
from ccglab_bridge.experiments.ustun.scoring import ERROR_CLASSES
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.learners.morphogenlex.genlex import SUFFIX_TAG, UNTRAINED, generate_lexicon
from ccglab_bridge.learners.morphogenlex.segment import all_splits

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


def data_table(words: Json, scored: str) -> Table:
    rows = []
    for part, name, theirs in (
        ("train", "Training", published.TRAINING_SET),
        (scored, scored.capitalize(), published.TEST_SET),
    ):
        nouns, verbs = (words[part].get(category, [0] * len(_CENSUS)) for category in ("N", "V"))
        totals = map(sum, zip(*words[part].values(), strict=True))
        for label, *ours, printed in zip(_CENSUS, nouns, verbs, totals, theirs, strict=True):
            rows.append(_beside(f"{name}: {label.lower()}", ours, printed))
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
    return Table(_SIDE_BY_SIDE, rows, f"Table 6.1: word comprehension, {MAIN_RUNG}", note)


def errors_table(rungs: Mapping[str, Json]) -> Table:
    totals = [rung["tally"]["all"] for rung in rungs.values()]
    rows = [[name.capitalize(), *(total["errors"][name] for total in totals)] for name in ERROR_CLASSES]
    rows.append(
        ["Of all these, another right reading", *(each["any_reading"] - each["correct"] for each in totals)]
    )
    note = "A category mismatch has the right number of suffixes, but not the table's meaning."
    return Table(["", *rungs], rows, "Errors", note)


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
    return Table(_SIDE_BY_SIDE, rows, f"Table 6.2: functions in the predicted meanings, {MAIN_RUNG}", note)


def lexicon_figures(grammar: Grammar) -> Json:
    suffixes = [entry for entry in grammar.entries if entry.tag == SUFFIX_TAG]
    heaviest = heaviest_first(suffixes)[: len(published.TOP_ENTRIES)]
    return {
        "entries": len(grammar.entries),
        "root_entries": len(grammar.entries) - len(suffixes),
        "suffix_entries": len(suffixes),
        "substrings": len({entry.form for entry in suffixes}),
        "gained_weight": sum(entry.weight > UNTRAINED for entry in suffixes),
        "heaviest": [
            [entry.form.text, str(entry.category), constants(entry.lf)[0].name.text, entry.weight]
            for entry in heaviest
        ],
    }


def _by_rung(
    rungs: Mapping[str, Json], part: str, lines: Iterable[tuple[str, str, int | None]]
) -> list[list[Cell]]:
    """A row for each label, with that key of each rung's `part`, then the thesis's figure."""
    return [[label, *(rung[part][key] for rung in rungs.values()), theirs] for label, key, theirs in lines]


def lexicon_table(rungs: Mapping[str, Json], corpus_tokens: int | None) -> Table:
    lines = [
        ("Training pairs", "pairs", None),
        ("Root entries", "root_entries", published.ROOT_ENTRIES),
        ("Suffix entries", "suffix_entries", published.SUFFIX_ENTRIES),
        ("  that gained weight", "gained_weight", None),
        ("Distinct substrings", "substrings", published.SUBSTRINGS),
    ]
    note = (
        f"Our corpus has {corpus_tokens:,} tokens; the thesis's, {published.CORPUS_TOKENS:,}."
        if corpus_tokens
        else ""
    )
    return Table(["", *rungs, "Thesis"], _by_rung(rungs, "lexicon", lines), "Section 6.2: the lexicon", note)


def coverage_table(rungs: Mapping[str, Json]) -> Table:
    lines = [
        ("True morphemes", "true_morphemes", published.TRUE_MORPHEMES),
        ("  in the lexicon", "in_lexicon", published.TRUE_MORPHEMES),
        ("  with weight over 0", "positive", published.TRUE_MORPHEMES),
        ("  that gained weight", "gained", None),
        ("Their entries over 0", "positive_entries", published.POSITIVE_ENTRIES),
    ]
    note = (
        "True morphemes are those of the training words, by a model-labelled list. Every weight starts at 1."
    )
    return Table(["", *rungs, "Thesis"], _by_rung(rungs, "coverage", lines), "Section 6.2: coverage", note)


def worked_example() -> Table:
    """MorphoGenLex on the six splits that the thesis's vectors keep."""
    word = RootedWord("arabalarımın", "araba", "araba", "araba", "N", ("plural", "possessive1s", "genitive"))
    entries = generate_lexicon([(word, tuple(split.split("-"))) for split in published.KEPT_SPLITS]).entries
    rows: list[list[Cell]] = []
    for form, group in groupby(entries, lambda entry: entry.form.text):
        own = list(group)
        categories, lfs = (
            dict.fromkeys(each) for each in zip(*((str(e.category), lf_text(e.lf)) for e in own), strict=True)
        )
        rows.append([form, ", ".join(categories), ", ".join(lfs), len(own)])
    note = (
        f"It means {lf_text(word.lf)}. Of its {len(list(all_splits(word, len(word.functions))))} splits, the "
        f"thesis keeps {', '.join(published.KEPT_SPLITS)}. They give these {len(entries)} entries."
    )
    return Table(
        ["Form", "Categories", "Meanings", "Entries"], rows, f"Table 5.1: the entries of {word.form}", note
    )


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
    return Table(columns, rows, f"Table 6.3: the {len(rows)} heaviest entries, {MAIN_RUNG}")


def learners_table(rungs: Mapping[str, Json], lattice: Json | None) -> Table:
    ours = {name: rung["tally"] for name, rung in rungs.items()} | (
        {"Lattice learner": lattice} if lattice else {}
    )
    rows: list[list[Any]] = [["In the thesis", *published.ACCURACY, None]]
    rows += [[name, *_shares(tally, "correct"), _shares(tally, "top3")[-1]] for name, tally in ours.items()]
    note = "The lattice learner has the same words and is given the lemma, but no vectors." if lattice else ""
    return Table(["", "Nouns", "Verbs", "Total", "Top 3"], rows, "Exact accuracy by category, %", note)
