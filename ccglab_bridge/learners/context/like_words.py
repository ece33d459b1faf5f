"""What a treebank's other words say about a word: its endings' rules, and the lemmas that it may have.

The word itself is left out of every count, so a training word is described as a new one would be.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.learners.context.choices import FeatureNumbers, Indices, RunningNumbers
from ccglab_bridge.learners.context.endings import ByEnding, Edit, EndingRule, Endings
from ccglab_bridge.learners.context.offers import Column, Offers, OfferTable, word_class
from ccglab_bridge.learners.context.word_features import scaled_logs

_BY_ENDING = 12
_BY_LEMMA = 4
_AS_NAME = 4
_LEAST_BASE = 3


class Analogies(NamedTuple):
    """The readings that like words offer."""

    by_ending: ByEnding
    as_name: Offers
    by_lemma: Offers
    own: Offers
    """The words' attested readings, which are no analogies and are taken off the counts."""


class Description(NamedTuple):
    """Columns of an `OfferTable`."""

    features: list[Indices]
    evidence: list[Column]
    by_analogy: Column
    """Above 0 if other words offer the reading."""
    lemma_uses: Column


class LikeWords:
    """Counts of distinct words. Forms and lemmas are in lower case."""

    def __init__(
        self, readings: Mapping[str, Iterable[WordReading]], names: Iterable[tuple[str, WordReading]]
    ) -> None:
        """`names` are those of the words whose lemma was written with a capital."""
        self._readings = readings
        rules = {
            (form, each): EndingRule(Edit.between(form, each.lemma), each.tags)
            for form, own in readings.items()
            for each in own
        }
        self._endings = Endings([(form, rule) for (form, _), rule in rules.items()])
        self._name_endings = Endings([(form, rules[form, reading]) for form, reading in dict.fromkeys(names)])
        self._rule_uses = Counter(rules.values())
        self.tag_uses = Counter(rule.tags for rule in rules.values())
        self._tags_by_cut: dict[str, dict[tuple[str, str], list[str]]] = defaultdict(dict)
        for (edit, tags), _ in self._rule_uses.most_common():
            if not edit.prefix:
                self._tags_by_cut[edit.cut].setdefault((edit.add, word_class(tags)), []).append(tags)
        self._lemmas, self._classes = RunningNumbers[str](), RunningNumbers[str]()
        cells = [(self._lemmas[each.lemma], self._classes[word_class(each.tags)]) for _, each in rules]
        # The last row and column are for the lemmas and classes that no word has.
        self._uses = np.zeros((len(self._lemmas) + 1, len(self._classes) + 1))
        np.add.at(self._uses, tuple(np.transpose(cells)), 1)
        classes, commonest = list(self._classes), self._uses.argmax(axis=1).tolist()
        self._main_class = {lemma: classes[commonest[at]] for lemma, at in self._lemmas.items()}
        self._sole_form: dict[str, str] = {}
        for form, each in rules:
            self._sole_form[each.lemma] = form if self._sole_form.get(each.lemma, form) == form else ""
        self._by_stem = self._stems(dict.fromkeys((each.lemma, word_class(each.tags)) for _, each in rules))

    def _stems(self, lemmas: Iterable[tuple[str, str]]) -> dict[str, list[tuple[str, str]]]:
        """For each start of a lemma, what some rule adds to complete it, with the lemma's class."""
        ends = {end for own in self._tags_by_cut.values() for end in own}
        stems = defaultdict(list)
        for lemma, name in lemmas:
            for at in range(1, len(lemma) + 1):
                if (lemma[at:], name) in ends:
                    stems[lemma[:at]].append((lemma[at:], name))
        return stems

    def analogies(self, forms: Sequence[str], open_forms: Sequence[str], names: Sequence[str]) -> Analogies:
        """The last two lists are `forms` with blanks: for the words to offer nothing, or no name."""
        by_lemma = {
            (word, lemma, tags): 1
            for word, form in enumerate(open_forms)
            for lemma, tags in self._of_lemmas(form)
        }
        own = {
            (word, each.lemma, each.tags): 1
            for word, form in enumerate(forms)
            for each in self._readings.get(form, ())
        }
        as_name = self._name_endings.readings(names, _AS_NAME).shares
        return Analogies(self._endings.readings(open_forms, _BY_ENDING), as_name, by_lemma, own)

    def _of_lemmas(self, form: str) -> Iterator[tuple[str, str]]:
        """Each known lemma that a rule makes of `form`, with the commonest tags of such rules."""
        for at in range(len(form), 0, -1):
            if (rules := self._tags_by_cut.get(form[at:])) and (ends := self._by_stem.get(form[:at])):
                for add, name in ends:
                    for tags in rules.get((add, name), ())[:_BY_LEMMA]:
                        yield form[:at] + add, tags

    def described(
        self, forms: Sequence[str], table: OfferTable, analogies: Analogies, numbers: FeatureNumbers
    ) -> Description:
        lemmas = [lemma for _, lemma in table.lemmas]
        edits = [Edit.between(forms[word], lemma) for word, lemma in table.lemmas]
        own = table.column(analogies.own)
        known = np.array([self._lemmas.get(lemma, -1) for lemma in lemmas])
        classes = np.array([self._classes.get(name, -1) for name in table.classes])
        in_class = self._uses[known[table.lemma], classes[table.word_class]]
        in_class -= table.total(own, table.lemma, table.word_class)
        in_all = self._uses[known].sum(axis=1)[table.lemma] - table.total(own, table.lemma)
        rules = zip(table.lemma.tolist(), table.rows, strict=True)
        rule_uses = np.array([self._rule_uses.get((edits[at], tags), 0) for at, (_, _, tags) in rules]) - own  # type: ignore[call-overload]
        tag_uses = np.array([self.tag_uses[tags] for tags in table.bundles])[table.bundle]
        share, name_share = table.column(analogies.by_ending.shares), table.column(analogies.as_name)
        evidence = [
            scaled_logs(share),
            share,
            scaled_logs(name_share),
            analogies.by_ending.longest[table.word] / 4,
            np.sign(in_class),
            np.log1p(in_class) / 2,
            np.sign(in_all),
            in_class / (in_all + 0.5),
            np.log1p(in_all) / 2,
            np.log1p(np.maximum(rule_uses, 0)) / 3,
            np.log1p(tag_uses - table.total(own, table.bundle)) / 3,
            np.minimum(table.of_lemmas(list(map(len, lemmas))), 10) / 5,
            np.minimum(table.of_lemmas([len(edit.cut) for edit in edits]), 12) / 4,
            table.of_lemmas([not any(edit) for edit in edits]),
        ]
        features = [
            numbers.column([f"edit {edit.cut} {edit.add}" for edit in edits])[table.lemma],
            *self._lemma_features(forms, table, in_class, numbers),
        ]
        by_lemma = table.column(analogies.by_lemma) * in_class * rule_uses
        return Description(features, evidence, share + name_share + by_lemma, in_all)

    def _lemma_features(
        self, forms: Sequence[str], table: OfferTable, in_class: Column, numbers: FeatureNumbers
    ) -> Iterator[Indices]:
        """Each with the reading's class: the lemma, its last letters, and how it derives from another."""
        lemmas = [lemma for _, lemma in table.lemmas]
        bases = [self._base(lemma, forms[word]) for word, lemma in table.lemmas]
        # A lemma that no other word has in this class is named by the blank at the end.
        known = [f"lemma {lemma}" if lemma in self._lemmas else "" for lemma in lemmas]
        yield numbers.pairs(
            [*known, ""], np.where(in_class, table.lemma, -1), table.classes, table.word_class
        )
        for names in (
            *([f"lemma end {lemma[-size:]}" for lemma in lemmas] for size in (1, 2, 3)),
            [base and f"base {self._main_class[base]}" for base in bases],
            [base and f"adds {lemma[len(base) :]}" for lemma, base in zip(lemmas, bases, strict=True)],
        ):
            yield numbers.pairs(names, table.lemma, table.classes, table.word_class)

    def _base(self, lemma: str, form: str) -> str:
        """The longest lemma of another word that this one starts with: `olvasó` for `olvasói`."""
        for at in range(len(lemma) - 1, _LEAST_BASE - 1, -1):
            if self._sole_form.get(lemma[:at], form) != form:
                return lemma[:at]
        return ""
