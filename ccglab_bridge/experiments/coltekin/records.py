"""What the run keeps of each word, for `inspect` and `report`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ccglab_bridge.evaluation.ranks import TOP, rank_of
from ccglab_bridge.evaluation.records import Reading, WordRecord
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.learners.bayesian.hypotheses import Observation
from ccglab_bridge.learners.bayesian.lexicon import Lexicon, in_order
from ccglab_bridge.learners.bayesian.model import BayesianModel


def train_records(
    model: BayesianModel, words: Sequence[Observation], changes: Mapping[Observation, Lexicon]
) -> Iterator[WordRecord]:
    """One record per distinct word, with the weight that it added to each entry."""
    keys = {item: key for key, item in enumerate(in_order(model.lexicon), 1)}
    for word in dict.fromkeys(words):
        added = {keys[item]: weight for item, weight in changes.get(word, {}).items()}
        yield replace(_record(model, word), changes=added)


def held_out_records(model: BayesianModel, words: Sequence[Observation]) -> Iterator[WordRecord]:
    records = {word: _held_out_record(model, word) for word in set(words)}
    return (records[word] for word in words)


def _record(model: BayesianModel, word: Observation) -> WordRecord:
    meaning = word.meaning
    about = "".join(word.units), meaning.root, model.reader.tags(meaning), lf_text(meaning.lf)
    return WordRecord(*about, meaning.functions, segments=word.units)


def _held_out_record(model: BayesianModel, word: Observation) -> WordRecord:
    found = model.recognise("".join(word.units), word.units)
    total = sum(each.score for each in found)
    readings = [
        Reading(lf_text(each.meaning.lf), each.meaning.functions, each.score / total, each.score)
        for each in found[:TOP]
    ]
    rank = rank_of(word.meaning, [each.meaning for each in found[:TOP]])
    error = None if rank == 1 else "another meaning first" if found else "no parse"
    return _record(model, word).answered(word.units, word.units, readings, rank, error)
