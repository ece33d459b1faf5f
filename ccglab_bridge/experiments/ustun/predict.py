"""Segmenting, ranking and scoring new words, and the rival learner on the same words."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeAlias

from ccglab_bridge.ccg.derivations import Meaning
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.data.schemes import RootedWord, Scheme, logical_form
from ccglab_bridge.data.splits import Segments, Split
from ccglab_bridge.engines.protocol import Engine
from ccglab_bridge.evaluation.ranks import TOP, pooled
from ccglab_bridge.evaluation.records import Reading, WordRecord
from ccglab_bridge.experiments.runs import Json
from ccglab_bridge.experiments.ustun.scoring import Verdict, error_counts, judge
from ccglab_bridge.learners.learn import learn
from ccglab_bridge.learners.morphogenlex.choose import SplitSelector
from ccglab_bridge.learners.morphogenlex.genlex import tokens
from ccglab_bridge.learners.morphogenlex.parsable import SuffixAutomaton, by_weights

# Several tag bundles can share one logical form, so the best three forms need more bundles than that.
_LATTICE_ANALYSES = 10

CanMean: TypeAlias = Callable[[RootedWord, Term], bool]


@dataclass(frozen=True, slots=True)
class Prediction:
    word: RootedWord
    splits: Sequence[Split]
    segments: Segments | None
    meanings: Sequence[Meaning]

    @property
    def verdict(self) -> Verdict:
        return judge(self.word.lf, self.segments, [meaning.lf for meaning in self.meanings])

    def record(self, can_mean: CanMean) -> WordRecord:
        verdict, segments = self.verdict, self.segments or ()
        record = WordRecord.of(self.word, self.splits).answered(
            segments,
            [token.text for token in tokens(segments)] if segments else (),
            map(Reading.of, self.meanings),
            verdict.rank,
            verdict.error,
        )
        return replace(record, any_reading=verdict.best is not None and can_mean(self.word, verdict.best))


def _ranked(
    splits: Iterable[Segments], grammar: Grammar, engine: Engine
) -> dict[Segments, Sequence[Meaning]]:
    distinct = list(dict.fromkeys(splits))
    parses = engine.rank(grammar, list(map(tokens, distinct)), TOP)
    return {segments: parse.meanings for segments, parse in zip(distinct, parses, strict=True)}


def answer(
    words: Sequence[RootedWord], chooser: SplitSelector, grammar: Grammar, engine: Engine
) -> list[Prediction]:
    """Each word's one segmentation, if it has any, and the best meanings of that."""
    splits = [chooser.splits(word) for word in words]
    chosen = [next((split.segments for split in each if split.kept), None) for each in splits]
    meanings = _ranked(filter(None, chosen), grammar, engine)
    return [
        Prediction(word, each, segments, meanings[segments] if segments else ())
        for word, each, segments in zip(words, splits, chosen, strict=True)
    ]


def answer_by_grammar(
    words: Sequence[RootedWord], automaton: SuffixAutomaton, grammar: Grammar, engine: Engine
) -> list[Prediction]:
    """As `answer`, but the trained grammar chooses among the splits that it can parse."""
    candidates = list(map(automaton.splits, words))
    meanings = _ranked(chain.from_iterable(candidates), grammar, engine)
    predictions = []
    for word, own in zip(words, candidates, strict=True):
        splits = by_weights((segments, meanings[segments]) for segments in own)
        chosen = splits[0].segments if splits else None
        predictions.append(Prediction(word, splits, chosen, meanings[chosen] if chosen else ()))
    return predictions


def tally(words: Sequence[RootedWord], verdicts: Sequence[Verdict], can_mean: CanMean) -> Json:
    """The counts behind Tables 6.1 and 6.2, for each category and for `all`."""

    def counts(judged: Sequence[tuple[RootedWord, Verdict]]) -> Json:
        group = [verdict for _, verdict in judged]
        return {
            "words": len(group),
            "correct": sum(verdict.rank == 1 for verdict in group),
            "any_reading": sum(each.best is not None and can_mean(word, each.best) for word, each in judged),
            "top3": sum(verdict.rank is not None for verdict in group),
            "functions": sum(verdict.functions for verdict in group),
            "predicted_functions": sum(verdict.predicted_functions for verdict in group),
            "correct_functions": sum(verdict.correct_functions for verdict in group),
            "errors": error_counts(group),
        }

    pairs = list(zip(words, verdicts, strict=True))
    groups = {name: [(word, each) for word, each in pairs if word.category == name] for name in ("N", "V")}
    return {name: counts(group) for name, group in {**groups, "all": pairs}.items()}


def lattice_verdicts(
    training: Sequence[RootedWord], words: Sequence[RootedWord], scheme: Scheme
) -> list[Verdict]:
    """The lattice learner, from the same training words and with the lemma given, judged on logical forms."""
    model = learn([word.row() for word in training], "lattice")
    verdicts = []
    for word in words:
        analyses = model.analyze(word.form, word.lemma, best=_LATTICE_ANALYSES)
        meanings = []
        for analysis in analyses:
            if not isinstance(meaning := scheme.functions(analysis.tags, word.form), str):
                lf = logical_form(meaning[0].root(word.lemma), meaning[1])
                meanings.append((lf, analysis.probability))
        ranked = pooled(meanings)[:TOP]
        verdicts.append(judge(word.lf, analyses[0].segments if analyses else None, ranked))
    return verdicts
