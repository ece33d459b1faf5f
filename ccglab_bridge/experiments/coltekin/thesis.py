"""The second stage: both models, trained and tested as in section 3.5."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import accumulate, pairwise
from math import log
from pathlib import Path
from statistics import fmean

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.evaluation.ranks import percent
from ccglab_bridge.experiments.coltekin import nouns
from ccglab_bridge.experiments.coltekin.lexicon_overlap import matches, reference_lexicon
from ccglab_bridge.experiments.coltekin.records import held_out_records, train_records
from ccglab_bridge.experiments.runs import Json
from ccglab_bridge.experiments.saved import write_records
from ccglab_bridge.formats.ccglab_files import write_grammar
from ccglab_bridge.learners.bayesian.hypotheses import Hypothesis, Observation
from ccglab_bridge.learners.bayesian.learn import heard, prepare
from ccglab_bridge.learners.bayesian.lexicon import INITIAL_WEIGHT, Lexicon, as_grammar, update
from ccglab_bridge.learners.bayesian.model import BayesianModel, Unit
from ccglab_bridge.learners.bayesian.tag_reader import TagReader
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.store import save_model

MODELS: dict[Unit, str] = {"morpheme": "model", "syllable": "syllable-model"}

_MOST_PASSES = 10
_CURVE_SHARES = (0.01, 0.03, 0.1, 0.25, 0.5, 1.0)
_TOP = 50


@dataclass
class _Training:
    lexicon: Lexicon = field(default_factory=dict)
    added: list[tuple[int, int]] = field(default_factory=list)
    """The roots and inflections that each pass added."""


def run_thesis(folder: Path, run: Path, sessions: Sequence[tuple[float | None, int]], seed: int) -> Json:
    """`sessions` gives the child's age and the number of training tokens, in the order of the table."""
    train, test, wanted = (read_table(run / name) for name in (nouns.TRAIN, nouns.TEST, nouns.GENERATE))
    reader = TagReader.of(train)
    prepared = {unit: prepare(train, unit, reader) for unit in MODELS}
    words = {unit: heard(train, prepared[unit]) for unit in MODELS}
    held_out, to_generate = (heard(rows, prepare(rows, "morpheme", reader)) for rows in (test, wanted))
    reference = reference_lexicon(words["morpheme"])
    changes: dict[Observation, Lexicon] = defaultdict(lambda: defaultdict(float))
    trained = {
        unit: _train(words[unit], _recorder(changes) if unit == "morpheme" else update) for unit in MODELS
    }
    models = {unit: BayesianModel(unit, trained[unit].lexicon, reader) for unit in MODELS}
    for unit, model in models.items():
        save_model(Model.of(model, train), folder / MODELS[unit])
    write_grammar(models["morpheme"].grammar, folder / "grammar.ccg")
    write_grammar(models["syllable"].grammar, folder / "lexicons" / "syllable.ccg")
    write_grammar(as_grammar(dict.fromkeys(reference, 1.0)), folder / "lexicons" / "reference.ccg")
    write_records(folder / "train.jsonl", train_records(models["morpheme"], words["morpheme"], changes))
    write_records(folder / "test.jsonl", held_out_records(models["morpheme"], held_out))
    lexicons: dict[str, Collection[Hypothesis]] = {"reference": reference}
    lexicons |= {unit: model.lexicon for unit, model in models.items()}
    orders = {"file order": _summary(trained, reference)}
    for name, rows in _other_orders(train, sessions, seed).items():
        orders[name] = _summary({unit: _train(heard(rows, prepared[unit])) for unit in MODELS}, reference)
    best_forms = [[_best_form(model, word) for model in models.values()] for word in to_generate]
    return {
        "sizes": {name: list(map(len, _by_kind(items))) for name, items in lexicons.items()},
        "inflections": {
            name: sorted((item.constant, str(item.category), item.form) for item in _by_kind(items)[1])
            for name, items in lexicons.items()
        },
        "matches": {
            f"{first} {second}": [
                asdict(matches(*kinds))
                for kinds in zip(_by_kind(lexicons[first]), _by_kind(lexicons[second]), strict=True)
            ]
            for first, second in pairwise(lexicons)
        },
        "reference_recovered": orders["file order"]["reference_recovered"],
        "overlap": orders["file order"]["overlap"],
        "too_few_syllables": len(words["morpheme"]) - len(words["syllable"]),
        "passes": {unit: training.added for unit, training in trained.items()},
        "tests": {
            unit: _recognition(model, held_out) | _generation(model, to_generate)
            for unit, model in models.items()
        },
        "same_best_form": _share(first is not None and first == second for first, second in best_forms),
        "top": {unit: _heaviest(model.lexicon) for unit, model in models.items()},
        "orders": orders,
        "curve": {unit: _curve(unit, words[unit], reader, reference, held_out) for unit in MODELS},
    }


def _train(
    words: Sequence[Observation], listen: Callable[[Lexicon, Observation], object] = update
) -> _Training:
    """Pass over the words until a pass adds no item."""
    training = _Training()
    while len(training.added) < _MOST_PASSES and training.added[-1:] != [(0, 0)]:
        before = set(training.lexicon)
        for word in words:
            listen(training.lexicon, word)
        roots, inflections = _by_kind(training.lexicon.keys() - before)
        training.added.append((len(roots), len(inflections)))
    return training


def _recorder(changes: dict[Observation, Lexicon]) -> Callable[[Lexicon, Observation], None]:
    """`update`, also counting how much each word adds to each weight of the exported grammar."""
    previous: Lexicon = {}

    def listen(lexicon: Lexicon, word: Observation) -> None:
        for item in update(lexicon, word):
            changes[word][item] += log(lexicon[item] / previous.get(item, INITIAL_WEIGHT))
            previous[item] = lexicon[item]

    return listen


def _other_orders(
    rows: Sequence[Row], sessions: Sequence[tuple[float | None, int]], seed: int
) -> dict[str, list[Row]]:
    ages = [age for age, _ in sessions if age is not None]
    if len(ages) < max(2, len(sessions)):
        return {"reversed": list(reversed(rows)), "shuffled": random.Random(seed).sample(rows, len(rows))}
    spans = list(zip(ages, pairwise([0, *accumulate(count for _, count in sessions)]), strict=True))
    return {
        name: [
            row
            for _, (start, end) in sorted(spans, key=lambda span: sign * span[0])
            for row in rows[start:end]
        ]
        for name, sign in (("youngest first", 1), ("oldest first", -1))
    }


def _by_kind(items: Collection[Hypothesis]) -> tuple[list[Hypothesis], list[Hypothesis]]:
    """Roots, then inflections."""
    return [item for item in items if not item.direction], [item for item in items if item.direction]


def _share(verdicts: Iterable[bool]) -> float:
    counts = Counter(verdicts)
    return round(percent(counts[True], counts.total()) or 0.0, 2)


def _summary(trained: dict[Unit, _Training], reference: Collection[Hypothesis]) -> Json:
    morpheme, syllable = trained["morpheme"].lexicon, trained["syllable"].lexicon
    return {
        "items": [len(morpheme), len(syllable)],
        "passes": [len(training.added) - 1 for training in trained.values()],
        "reference_recovered": _share(item in morpheme for item in reference),
        "overlap": _share(item in syllable for item in morpheme),
    }


def _recognition(model: BayesianModel, words: Sequence[Observation]) -> Json:
    """`words` are cut at their morphemes; the syllable model sees only their letters."""
    parsed = {units: model.recognise("".join(units), units) for units in {word.units for word in words}}
    readings = [(word.meaning, parsed[word.units]) for word in words]
    return {
        "recognised": _share(bool(found) for _, found in readings),
        "parses": round(
            fmean([sum(each.parses for each in found) for _, found in readings if found] or [0]), 2
        ),
        "among": _share(any(each.meaning == meaning for each in found) for meaning, found in readings),
        "correct": _share(bool(found) and found[0].meaning == meaning for meaning, found in readings),
    }


def _best_form(model: BayesianModel, word: Observation) -> str | None:
    return next(iter(model.forms(word.meaning)), None)


def _generation(model: BayesianModel, words: Sequence[Observation]) -> Json:
    forms = [model.forms(word.meaning) for word in words]
    return {
        "generated": _share(map(bool, forms)),
        "forms": round(fmean([len(found) for found in forms if found] or [0]), 2),
        "form_among": _share("".join(word.units) in found for word, found in zip(words, forms, strict=True)),
        "form_first": _share(_best_form(model, word) == "".join(word.units) for word in words),
    }


def _heaviest(lexicon: Lexicon) -> list[tuple[str, str, float]]:
    ranked = sorted(lexicon, key=lambda item: (-lexicon[item], str(item)))
    return [(item.form, f"{item.category} : {item.constant}", lexicon[item]) for item in ranked[:_TOP]]


def _curve(
    unit: Unit,
    words: Sequence[Observation],
    reader: TagReader,
    reference: Collection[Hypothesis],
    held_out: Sequence[Observation],
) -> list[tuple[int, float, float]]:
    """During the first pass: nouns heard, reference items learned, held-out nouns parsed right."""
    lexicon: Lexicon = {}
    points = []
    for start, end in pairwise([0, *sorted({max(1, round(share * len(words))) for share in _CURVE_SHARES})]):
        for word in words[start:end]:
            update(lexicon, word)
        correct = _recognition(BayesianModel(unit, dict(lexicon), reader), held_out)["correct"]
        points.append((end, _share(item in lexicon for item in reference), correct))
    return points
