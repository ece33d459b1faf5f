"""What a treebank's other words say about a word: its endings' rules, and the lemmas that it may have.

The word itself is left out of every count, so a training word is described as a new one would be.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ccglab_bridge.data.ready_texts import Listed
from ccglab_bridge.learners.arrays import Column, Flags, Indices, distinct, largest, picked
from ccglab_bridge.learners.context.key_tables import ABSENT, KeyCounts, KeyIndex, KeyLists
from ccglab_bridge.learners.context.tagged.edits import Edit, Edits
from ccglab_bridge.learners.context.tagged.endings import Endings
from ccglab_bridge.learners.context.tagged.known_lemmas import KnownLemmas
from ccglab_bridge.learners.context.tagged.offers import Offers, OfferTable, total, word_class
from ccglab_bridge.learners.context.text_keys import Keys, Texts, paired, pieces_of
from ccglab_bridge.learners.context.word_features import WrittenWords, scaled_logs

_BY_ENDING = 8
_BY_LEMMA = 3
_AS_NAME = 4
_POINTING = 0.15
"""If an ending gives a known lemma this share, the word model would add little for its time."""


class Analogies(NamedTuple):
    """The readings that like words offer."""

    by_ending: Offers
    as_name: Offers
    by_lemma: Offers
    longest_ending: Indices

    @property
    def offers(self) -> list[Offers]:
        return [self.by_ending, self.as_name, self.by_lemma]


class Description(NamedTuple):
    """Columns of an `OfferTable`."""

    features: list[Keys]
    evidence: list[Column]
    listed: list[Column]
    """Whether the dictionary has the lemma, has it in this class, and has any of the word's so."""
    by_analogy: Column
    """Above 0 if other words offer the reading."""
    known_lemma: Flags
    known_in_class: Flags
    rules: Keys


@dataclass(frozen=True)
class LikeWords:
    """Counts of distinct words, in lower case. A rule is an edit with a bundle."""

    edits: list[Edit]
    rule_edit: Indices
    rule_bundle: Indices
    rule_uses: KeyCounts
    bundle_uses: Indices
    endings: Endings
    name_endings: Endings
    lemmas: KnownLemmas
    listed: KeyIndex
    """A dictionary's lemmas, alone and with each of their classes."""
    stems: KeyLists
    """For each start of a known lemma, how some rule would complete it: a number for letters with a class."""
    completing: KeyLists
    """For what is cut and such a number, the commonest rules."""

    @classmethod
    def of(
        cls,
        forms: Sequence[str],
        lemmas: Sequence[str],
        edits: Edits,
        bundle: Indices,
        names: Indices,
        bundles: Sequence[str],
        dictionary: Sequence[Listed],
    ) -> "LikeWords":
        """The first four have an item for each word. `names` are the words whose lemma had a capital."""
        texts, classes = Texts.of(forms), picked(list(map(word_class, bundles)), bundle)
        rules = paired(edits.keys, bundle)
        edit_example, edit = distinct(edits.keys)
        example, rule = distinct(rules)
        endings, ending = KeyIndex.of(paired(edits.add.keys, pieces_of(classes).keys))
        plain = example[edits.start[example] == 0]
        cut_and_ending = paired(edits.cut.keys[plain], ending[plain])
        common = largest(distinct(cut_and_ending)[1], np.bincount(rule)[rule[plain]], _BY_LEMMA)
        listed = pieces_of([lemma for lemma, _ in dictionary]).keys
        listed_classes = pieces_of([name for _, name in dictionary]).keys
        return cls(
            list(map(edits.edit, edit_example.tolist())),
            edit[example],
            bundle[example],
            KeyCounts.of(rules),
            np.append(np.bincount(bundle), 0),
            Endings.of(forms, rule, edits.cut_size),
            Endings.of(picked(forms, names), rule[names], edits.cut_size[names]),
            KnownLemmas.of(texts.whole.keys, edits.of_lemmas.whole.keys, classes),
            KeyIndex.of(np.append(listed, paired(listed, listed_classes)))[0],
            _stems(list(dict.fromkeys([*zip(lemmas, classes, strict=True), *dictionary])), endings),
            KeyLists.of(cut_and_ending[common], rule[plain[common]]),
        )

    def analogies(self, words: WrittenWords, open_words: Flags) -> Analogies:
        """For the `open_words`. Any word with a capital may be a name."""
        by_ending, longest = self._by_ending(self.endings, words, open_words, _BY_ENDING)
        as_name, _ = self._by_ending(self.name_endings, words, words.capital, _AS_NAME)
        word, at = words.texts.cuts(open_words)
        cut, ending = self.stems[words.texts.heads(at, word).keys]
        fitting, rule = self.completing[paired(words.texts.after(at[cut], word[cut]).keys, ending)]
        by_lemma = self._offers(words, word[cut[fitting]], rule, np.ones(len(rule)))
        return Analogies(by_ending, as_name, by_lemma, longest)

    def settled(self, analogies: Analogies, bundles: Sequence[str]) -> Flags:
        """Whether each word's ending points to a known lemma."""
        word, lemmas, bundle, share = analogies.by_ending
        keys, classes = pieces_of(lemmas).keys, pieces_of(list(map(word_class, bundles))).keys
        # One use may be that of the training word itself.
        known = self.lemmas.in_classes[paired(keys, classes[bundle])] > 1
        pointing = total(share * known, distinct(paired(keys, word))[1]) >= _POINTING
        return np.bincount(word[pointing], minlength=len(analogies.longest_ending)) > 0

    def _by_ending(
        self, endings: Endings, words: WrittenWords, among: Flags, most: int
    ) -> tuple[Offers, Indices]:
        asked, longest = np.flatnonzero(among), np.zeros(len(among), np.intp)
        word, rule, share, longest[asked] = endings.likeliest(picked(words.lowers, asked), most)
        return self._offers(words, asked[word], rule, share), longest

    def _offers(self, words: WrittenWords, word: Indices, rule: Indices, values: Column) -> Offers:
        """What each rule makes of its word, where it fits."""
        first, which = distinct(word * len(self.edits) + self.rule_edit[rule])
        forms, edits = picked(words.lowers, word[first]), picked(self.edits, self.rule_edit[rule[first]])
        lemmas = list(map(_edited, forms, edits))
        fits = np.fromiter(map(bool, lemmas), bool, len(lemmas))[which]
        return Offers(word[fits], picked(lemmas, which[fits]), self.rule_bundle[rule[fits]], values[fits])

    def described(
        self, words: WrittenWords, table: OfferTable, analogies: Analogies, own: Column
    ) -> Description:
        """`own` marks the words' attested readings, which are no analogies and are taken off the counts."""
        edits = Edits(words.lowers, words.texts, table.owner, table.lemmas)
        lemmas = edits.of_lemmas
        in_class, in_all = uses = self.lemmas.uses(table, lemmas, own)
        rules = paired(edits.keys[table.lemma], table.number)
        rule_uses = self.rule_uses[rules] - own
        share, name_share = table.column(analogies.by_ending), table.column(analogies.as_name)
        evidence = [
            scaled_logs(share),
            share,
            scaled_logs(name_share),
            analogies.longest_ending[table.word] / 4,
            np.sign(in_class),
            np.log1p(in_class) / 2,
            np.sign(in_all),
            in_class / (in_all + 0.5),
            np.log1p(in_all) / 2,
            np.log1p(rule_uses) / 3,
            np.log1p(self.bundle_uses.take(table.number, mode="clip") - total(own, table.same_bundle)) / 3,
            np.minimum(lemmas.sizes, 10)[table.lemma] / 5,
            np.minimum(edits.cut_size, 12)[table.lemma] / 4,
            (edits.keys == 0)[table.lemma],
        ]
        listed = (self.listed.find(lemmas.whole.keys) != ABSENT)[table.lemma]
        as_class = self.listed.find(paired(lemmas.whole.keys[table.lemma], table.class_names.keys)) != ABSENT
        known_in_class = (in_class > 0) | as_class
        outdone = _outdone(table, lemmas.sizes[table.lemma], known_in_class)
        lettered = np.fromiter(map(str.isalpha, table.lemmas), bool, len(table.lemmas))
        features = [
            ("edit " + edits.cut + " " + edits.add).keys[table.lemma],
            *self.lemmas.features(table, lemmas, words.texts.whole.keys, uses),
            ("outdone " + table.class_names).keys * outdone,
            # With its apostrophe, `Deniz'im` is no likely lemma, though `3.5` is.
            ("unlettered " + words.shapes).keys[table.word] * ~lettered[table.lemma],
        ]
        by_lemma = table.column(analogies.by_lemma) * (in_class + as_class) * rule_uses
        any_listed = np.sign(total(as_class * (share + by_lemma), table.word))
        return Description(
            features,
            evidence,
            [listed, as_class, any_listed],
            share + name_share + by_lemma,
            listed | (in_all > 0),
            known_in_class,
            rules,
        )


def _edited(form: str, edit: Edit) -> str:
    """Empty if the edit does not fit. An apostrophe goes with the suffix that it sets off."""
    prefix, cut, add = edit
    stem = form[len(prefix) : -cut].removesuffix("'") if cut else form[len(prefix) :]
    return stem + add if stem and form.startswith(prefix) else ""


def _outdone(table: OfferTable, sizes: Indices, known: Flags) -> Flags:
    """Whether the word is also offered a longer lemma that is known, in the same class."""
    longest = np.zeros(table.same_class.max() + 1, np.intp)
    np.maximum.at(longest, table.same_class, sizes * known)
    outdone: Flags = sizes < longest[table.same_class]
    return outdone


def _stems(lemmas: Sequence[tuple[str, str]], endings: KeyIndex) -> KeyLists:
    texts, classes = Texts.of([lemma for lemma, _ in lemmas]), pieces_of([name for _, name in lemmas]).keys
    lemma, at = texts.cuts()
    ending = endings.find(paired(texts.after(at, lemma).keys, classes[lemma]))
    known = ending != ABSENT
    return KeyLists.of(texts.heads(at[known], lemma[known]).keys, ending[known])
