"""Segmenting, ranking and scoring new words, and the rival learner on the same words."""

from collections.abc import Sequence
from dataclasses import dataclass

from ccglab_bridge.ccg.derivations import Meaning
from ccglab_bridge.ccg.grammar import Grammar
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

_SPLITS_RECORDED = 10
# Several tag bundles can share one logical form, so the best three forms need more bundles than that.
_LATTICE_ANALYSES = 10


@dataclass(frozen=True, slots=True)
class Prediction:
    word: RootedWord
    splits: Sequence[Split]
    segments: Segments | None
    meanings: Sequence[Meaning]

    @property
    def verdict(self) -> Verdict:
        return judge(self.word.lf, self.segments, [meaning.lf for meaning in self.meanings])

    @property
    def record(self) -> WordRecord:
        verdict, segments = self.verdict, self.segments or ()
        return WordRecord.of(self.word, self.splits[:_SPLITS_RECORDED]).answered(
            segments,
            [token.text for token in tokens(segments)] if segments else (),
            map(Reading.of, self.meanings),
            verdict.rank,
            verdict.error,
        )


def answer(
    words: Sequence[RootedWord], chooser: SplitSelector, grammar: Grammar, engine: Engine
) -> list[Prediction]:
    """Each word's one segmentation, if it has any, and the best meanings of that."""
    splits = [chooser.splits(word) for word in words]
    chosen = [next((split.segments for split in each if split.kept), None) for each in splits]
    inputs = list(dict.fromkeys(filter(None, chosen)))
    parses = dict(zip(inputs, engine.rank(grammar, list(map(tokens, inputs)), TOP), strict=True))
    return [
        Prediction(word, each, segments, parses[segments].meanings if segments else ())
        for word, each, segments in zip(words, splits, chosen, strict=True)
    ]


def tally(words: Sequence[RootedWord], verdicts: Sequence[Verdict]) -> Json:
    """The counts behind Tables 6.1 and 6.2, for each category and for `all`."""

    def counts(group: Sequence[Verdict]) -> Json:
        return {
            "words": len(group),
            "correct": sum(verdict.rank == 1 for verdict in group),
            "top3": sum(verdict.rank is not None for verdict in group),
            "functions": sum(verdict.functions for verdict in group),
            "predicted_functions": sum(verdict.predicted_functions for verdict in group),
            "correct_functions": sum(verdict.correct_functions for verdict in group),
            "errors": error_counts(group),
        }

    pairs = list(zip(words, verdicts, strict=True))
    groups = {name: [verdict for word, verdict in pairs if word.category == name] for name in ("N", "V")}
    return {name: counts(group) for name, group in {**groups, "all": verdicts}.items()}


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
