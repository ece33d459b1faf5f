"""What the run keeps of each word, for `inspect` and `report`."""

from collections.abc import Iterator, Mapping, Sequence

from ccglab_bridge.evaluation.ranks import TOP, rank_of
from ccglab_bridge.experiments.runs import Json
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.learners.bayesian.hypotheses import Observation
from ccglab_bridge.learners.bayesian.lexicon import Lexicon, in_order
from ccglab_bridge.learners.bayesian.model import BayesianModel


def train_records(
    model: BayesianModel, words: Sequence[Observation], changes: Mapping[Observation, Lexicon]
) -> Iterator[Json]:
    """One record per distinct word, with the weight that it added to each entry."""
    keys = {item: key for key, item in enumerate(in_order(model.lexicon), 1)}
    for word in dict.fromkeys(words):
        yield _record(model, word) | {
            "changes": {keys[item]: added for item, added in changes.get(word, {}).items()}
        }


def held_out_records(model: BayesianModel, words: Sequence[Observation]) -> Iterator[Json]:
    records = {word: _held_out_record(model, word) for word in set(words)}
    return (records[word] for word in words)


def _record(model: BayesianModel, word: Observation) -> Json:
    return {
        "word": "".join(word.units),
        "lemma": word.meaning.root,
        "tags": model.reader.tags(word.meaning),
        "functions": word.meaning.functions,
        "lf": lf_text(word.meaning.lf),
        "segments": word.units,
    }


def _held_out_record(model: BayesianModel, word: Observation) -> Json:
    readings = model.recognise("".join(word.units), word.units)
    total = sum(each.score for each in readings)
    rank = rank_of(word.meaning, [each.meaning for each in readings[:TOP]])
    return _record(model, word) | {
        "tokens": word.units,
        "meanings": [
            {
                "lf": lf_text(meaning.lf),
                "functions": meaning.functions,
                "score": score,
                "probability": score / total,
            }
            for _, meaning, score, _ in readings[:TOP]
        ],
        "correct": rank == 1,
        "rank": rank,
        "error": None if rank == 1 else "another meaning first" if readings else "no parse",
    }
