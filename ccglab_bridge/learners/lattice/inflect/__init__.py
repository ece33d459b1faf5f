"""P(form | lemma, tags): the product of the probabilities of the decisions that spell the form.

Generation finds the likeliest forms by beam search, and analysis asks for the probability of a given one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from math import ceil, exp, log
from operator import itemgetter
from random import Random
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.edits import SAME, actions_of, change_of, spell
from ccglab_bridge.learners.lattice.inflect.candidates import MorphInventory, vowel_site
from ccglab_bridge.learners.lattice.inflect.decisions import DecisionMaker, edits_to
from ccglab_bridge.learners.lattice.inflect.features import (
    Blueprint,
    Context,
    Decision,
    FeatureExtractor,
    LemmaFeatures,
)
from ccglab_bridge.learners.lattice.inflect.network import Network
from ccglab_bridge.learners.lattice.phonology import VOWEL
from ccglab_bridge.learners.lattice.segmented import Alignment, Morph, SegmentedWord, segments_of
from ccglab_bridge.learners.lattice.settings import CACHED, LatticeSettings

if TYPE_CHECKING:
    from ccglab_bridge.learners.lattice.inflect.recognition import TagRecognizer

State = TypeVar("State")

MISSPELLING = -14.0
"""The log probability of a letter that is not among a decision's candidates."""
_WORDS_PER_BUNDLE = 8


class Inflection(NamedTuple):
    probability: float
    form: str
    stem: str
    morphs: tuple[Morph, ...]


class _Draft(NamedTuple):
    stem: str
    morphs: tuple[Morph, ...]
    context: Context


def _most_telling_first(words: Sequence[SegmentedWord]) -> list[SegmentedWord]:
    """A word with each stem and with each pattern, then a second word with each, and so on."""
    uses: Counter[object] = Counter()
    ranked = []
    for word in Random(0).sample(words, len(words)):
        stem, pattern = (word.lemma, word.stem), (word.tags, word.morphs)
        ranked.append((min(uses[stem], uses[pattern]), word))
        uses.update([stem, pattern])
    return [word for _, word in sorted(ranked, key=itemgetter(0))]


class Inflector:
    def __init__(
        self, alignment: Alignment, settings: LatticeSettings, network: Network | None = None
    ) -> None:
        """Without a `network`, one is fitted."""
        self._settings = settings
        words = [word for word in alignment.words if not word.outlier]
        self.inventory = MorphInventory(alignment.phonology, alignment.order, words)
        self.features = FeatureExtractor(self.inventory, alignment.order, words, settings)
        self._decisions = DecisionMaker(self.inventory, self.features)
        self.network = network or self._fitted(words)
        # The network needs no check where the table is large and shows its bundles often.
        sparse = len(words) <= max(
            settings.small_table, _WORDS_PER_BUNDLE * len({word.tags for word in words})
        )
        self._checked_words = words[:: ceil(len(words) / settings.small_table) or 1] if sparse else []
        self._beam, self._margin = settings.beam * (1 + sparse), settings.beam_margin * (1 + sparse / 2)
        self._ask = lru_cache(CACHED)(self.network.log_probabilities)

    def _fitted(self, words: Sequence[SegmentedWord]) -> Network:
        from ccglab_bridge.learners.lattice.inflect.training import fit

        decisions: Counter[tuple[Decision, str]] = Counter()
        for word in _most_telling_first(words):
            if len(decisions) > self._settings.most_decisions:
                break
            blueprint = self.features.blueprint(word.tags)
            lemma = self.features.lemma_without(word.lemma, blueprint.word_class, word.tags)
            decisions.update(self._decisions.of_stem(lemma, blueprint, actions_of(word.lemma, word.stem)))
            decisions.update(self._decisions.of_affixes(lemma, blueprint, word.stem, word.morphs))
        return fit(decisions, self._settings)

    def log_probability(
        self, lemma: str, tags: Tags, stem: str, morphs: Sequence[Morph], floor: float
    ) -> float:
        """That of one way to spell a word. The sum stops once it is below `floor`."""
        blueprint = self.features.blueprint(tags)
        features, ask = self.features.lemma(lemma, blueprint.word_class), self._ask
        total = 0.0
        for decision, answer in self._decisions.of_affixes(features, blueprint, stem, morphs):
            if (total := total + max(ask(decision).get(answer, MISSPELLING), MISSPELLING)) < floor:
                return total
        if not features.letters and stem == lemma:
            return total
        ways = (self._decisions.of_stem(features, blueprint, actions) for actions in edits_to(features, stem))
        chance = sum([exp(sum([ask(decision)[answer] for decision, answer in way])) for way in ways])
        if not chance:
            return total + MISSPELLING * sum(action != SAME for action in actions_of(lemma, stem))
        return total + max(log(chance), MISSPELLING)

    def may_have_stem(self, lemma: str, word_class: str, stem: str) -> bool:
        return bool(edits_to(self.features.lemma(lemma, word_class), stem))

    def inflections(self, lemma: str, tags: Tags) -> list[Inflection]:
        """The likeliest forms, best first, each with its likeliest cuts."""
        blueprint = self.features.blueprint(tags)
        features, context = self.features.lemma(lemma, blueprint.word_class), self.features.context
        beam = [
            (score, _Draft(stem, (), context(str(change_of(lemma, stem)), stem, False)))
            for score, stem in self._stems(features, blueprint)
        ]
        for at, slot in enumerate(blueprint.slots):
            if slot.prefix and not (at and blueprint.slots[at - 1].prefix):
                beam = [
                    (
                        score,
                        _Draft(
                            stem,
                            morphs,
                            context(seen.change, stem + "".join([m.text for m in morphs]), True, seen.morphs),
                        ),
                    )
                    for score, (stem, morphs, seen) in beam
                ]
            shaped = self._best(
                [
                    (score + cost, (draft, skeleton))
                    for score, draft in beam
                    for skeleton, cost in self._options(
                        self._decisions.skeleton(features, blueprint, at, draft.context)
                    )
                ]
            )
            beam = self._best(
                [
                    each
                    for score, pair in shaped
                    for each in self._voiced(features, blueprint, at, score, *pair)
                ]
            )
        forms: dict[str, Inflection] = {}
        for score, (stem, morphs, _) in beam:
            form = "".join(segments_of(lemma, stem, morphs))
            known = forms.get(form)
            forms[form] = (
                known._replace(probability=known.probability + exp(score))
                if known
                else Inflection(exp(score), form, stem, morphs)
            )
        return sorted(self._rechecked(lemma, tags, list(forms.values())), key=itemgetter(0), reverse=True)

    def _rechecked(self, lemma: str, tags: Tags, rivals: list[Inflection]) -> list[Inflection]:
        """Their probability is shared out again, by how well their letters tell the tags."""
        if len(rivals) < 2 or not self._checked_words:
            return rivals
        errors = self._recognizer.errors(lemma, tags, [each.form for each in rivals])
        weights = [
            each.probability * exp(self._settings.recognition_weight * (min(errors) - error))
            for each, error in zip(rivals, errors, strict=True)
        ]
        unit = sum([each.probability for each in rivals]) / (sum(weights) or 1)
        return [
            each._replace(probability=weight * unit) for each, weight in zip(rivals, weights, strict=True)
        ]

    @cached_property
    def _recognizer(self) -> "TagRecognizer":
        from ccglab_bridge.learners.lattice.inflect.recognition import TagRecognizer

        return TagRecognizer(self._checked_words, self.inventory.phonology)

    def is_first(self, log_probability: float) -> bool:
        """Whether a spelling this likely is sure to be the one generated."""
        return log_probability > (-exp(-self._margin) if self._checked_words else log(0.5))

    def _stems(self, lemma: LemmaFeatures, blueprint: Blueprint) -> list[tuple[float, str]]:
        beam: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
        edited = len(lemma.lemma)
        for letter in lemma.letters:
            same, edited = (SAME,) * (edited - letter.at - 1), letter.at
            grown = [
                (score + cost, (action, *same, *later))
                for score, later in beam
                for action, cost in self._options(
                    self._decisions.edit(lemma, blueprint, letter, same + later)
                )
            ]
            beam = self._best(grown)
        return [(score, spell(lemma.lemma, (SAME,) * edited + later) or lemma.lemma) for score, later in beam]

    def _voiced(
        self, lemma: LemmaFeatures, blueprint: Blueprint, at: int, score: float, draft: _Draft, skeleton: str
    ) -> Iterator[tuple[float, _Draft]]:
        """`draft` with an affix of this skeleton, in its likeliest vowels."""
        if not skeleton:
            yield score, draft
            return
        slot = blueprint.slots[at]
        beam = [(score, ("", draft.context._replace(morphs=(*draft.context.morphs, f"{slot} {skeleton}"))))]
        for place, letter in enumerate(skeleton):
            if letter != VOWEL:
                beam = [
                    (score, (text + letter, context.after(letter, False))) for score, (text, context) in beam
                ]
                continue
            site = vowel_site(slot, skeleton, place)
            beam = self._best(
                [
                    (score + cost, (text + vowel, context.after(vowel, True)))
                    for score, (text, context) in beam
                    for vowel, cost in self._options(
                        self._decisions.vowel(lemma, blueprint, at, site, context)
                    )
                ]
            )
        for score, (text, context) in beam:
            yield score, _Draft(draft.stem, (*draft.morphs, Morph(slot, text)), context)

    def _options(self, decision: Decision) -> list[tuple[str, float]]:
        costs = self._ask(decision)
        floor = max(costs.values()) - self._margin
        return [pair for pair in costs.items() if pair[1] > floor]

    def _best(self, drafts: list[tuple[float, State]]) -> list[tuple[float, State]]:
        if len(drafts) == 1:
            return drafts
        drafts.sort(key=itemgetter(0), reverse=True)
        floor = drafts[0][0] - self._margin
        return [each for each in drafts[: self._beam] if each[0] > floor]
