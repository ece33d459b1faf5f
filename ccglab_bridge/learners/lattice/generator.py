"""Generation: the speller's forms, weighed against analogy and against how the language's words look."""

import json
from collections import Counter
from functools import cached_property
from math import exp, log, sqrt
from pathlib import Path

import numpy as np

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.files import read_text, write_text
from ccglab_bridge.learners.lattice.analogy import Analogy
from ccglab_bridge.learners.lattice.choices import Chooser
from ccglab_bridge.learners.lattice.inventory import Inventory
from ccglab_bridge.learners.lattice.questions import EDITION, Questions
from ccglab_bridge.learners.lattice.readback import MOST_WORDS, Readback, runs
from ccglab_bridge.learners.lattice.speller import Speller, teach
from ccglab_bridge.learners.lattice.words import Alignment
from ccglab_bridge.learners.model import Generation

# Each kind of evidence: its weight, and the probability that it leaves to forms which it does not offer.
# The speller's shrinks as the table grows.
SPELLER = 0.75, 0.15
LEMMAS = 0.7, 0.1
RELATIVES = 1.1, 0.2
ODD_PAIRS, ODD_TRIPLES = 0.45, 0.15
ATTESTED = 12.0
UNINFLECTED = 0.15
"""The vote for the lemma itself where no other lemma shows the bundle."""

_WORDS, _WEIGHTS = "words.json", "weights.npz"


class Generator:
    def __init__(self, alignment: Alignment, chooser: Chooser | None = None) -> None:
        """Without a `chooser`, one is fitted."""
        self.alignment = alignment
        questions = Questions(Inventory(alignment))
        self.speller = Speller(questions, chooser or teach(questions, alignment.words))

    def generate(self, lemma: str, tags: str, best: int) -> list[Generation]:
        bundle, analogy = frozenset(Tags(tags).parts), self._analogy
        spelled = self.speller.forms(lemma, tags)
        by_lemmas = analogy.from_lemma(lemma, bundle) or {lemma: UNINFLECTED}
        by_relatives = analogy.from_relatives(lemma, bundle)
        attested = analogy.attested(lemma, bundle)
        doubt = SPELLER[1] / sqrt(len(self.alignment.words))
        forms = spelled | by_lemmas | by_relatives | attested
        misreading = self._readback.costs(lemma, bundle, forms) if self._readback else {}
        scores = {
            form: SPELLER[0] * log(spelled.get(form, 0) + doubt)
            + LEMMAS[0] * log(by_lemmas.get(form, 0) + LEMMAS[1])
            + RELATIVES[0] * log(by_relatives.get(form, 0) + RELATIVES[1])
            + ODD_PAIRS * self._oddness(form, lemma, 2)
            + ODD_TRIPLES * self._oddness(form, lemma, 3)
            + (ATTESTED + 4 * log(attested[form]) if form in attested else 0)
            - misreading.get(form, 0)
            for form in forms
        }
        ranked = sorted(scores, key=lambda form: (-scores[form], form))
        total = sum(exp(scores[form] - scores[ranked[0]]) for form in ranked)
        return [Generation(form, exp(scores[form] - scores[ranked[0]]) / total) for form in ranked[:best]]

    def _oddness(self, form: str, lemma: str, length: int) -> float:
        """The log of how much rarer the form's new runs of letters are than their parts suggest."""
        counts, own = self._runs, runs(lemma, length)
        return sum(
            min(
                0,
                log(
                    (counts[run] + 0.3)
                    / (counts[run[:-1]] * counts[run[1:]] / (counts[run[1:-1]] or 1) + 0.3)
                ),
            )
            for run in runs(form, length)
            if run not in own
        )

    @cached_property
    def _analogy(self) -> Analogy:
        return Analogy(self.alignment.words)

    @cached_property
    def _readback(self) -> Readback | None:
        return Readback(self.alignment.words) if len(self.alignment.words) <= MOST_WORDS else None

    @cached_property
    def _runs(self) -> Counter[str]:
        forms = {word.form for word in self.alignment.words}
        return Counter(run for form in forms for length in range(4) for run in runs(form, length))

    def save(self, folder: Path) -> None:
        chooser = self.speller.chooser
        write_text(folder / _WORDS, json.dumps(self.alignment.to_json(), ensure_ascii=False) + "\n")
        np.savez(folder / _WEIGHTS, keys=chooser.keys, weights=chooser.weights, edition=EDITION)

    @classmethod
    def load(cls, folder: Path) -> "Generator":
        with np.load(folder / _WEIGHTS, allow_pickle=False) as arrays:
            chooser = Chooser(arrays["keys"], arrays["weights"]) if arrays["edition"] == EDITION else None
        return cls(Alignment.from_json(json.loads(read_text(folder / _WORDS))), chooser)
