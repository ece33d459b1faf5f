"""What a treebank's other words say about a word: its endings' rules, and the lemmas that it may have."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from math import log1p

from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.context.choices import packed_evidence
from ccglab_bridge.learners.context.endings import Edit, EndingRule, Endings
from ccglab_bridge.learners.context.word_features import scaled_log

_BY_LEMMA = 4
_AS_NAME = 4


@lru_cache(1 << 14)
def word_class(tags: str) -> str:
    return Tags(tags).part_of_speech


class LikeWords:
    """Counts of distinct words. Forms and lemmas are in lower case."""

    def __init__(
        self, readings: Mapping[str, Iterable[WordReading]], names: Iterable[tuple[str, WordReading]]
    ) -> None:
        """`names` are those of the words whose lemma was written with a capital."""
        self.rules_of = {
            form: {each: EndingRule(Edit.between(form, each.lemma), each.tags) for each in own}
            for form, own in readings.items()
        }
        words = [(form, rule) for form, own in self.rules_of.items() for rule in own.values()]
        self.endings = Endings(words)
        self.names = dict.fromkeys((form, self.rules_of[form][reading]) for form, reading in names)
        self.name_endings = Endings(self.names)
        self.rule_uses = Counter(rule for _, rule in words)
        self.tag_uses = Counter(rule.tags for _, rule in words)
        self.by_cut: dict[str, dict[Edit, list[EndingRule]]] = {}
        for rule, _ in self.rule_uses.most_common():
            self.by_cut.setdefault(rule.edit.cut, {}).setdefault(rule.edit, []).append(rule)
        self.lemmas: dict[str, dict[str, int]] = defaultdict(dict)
        for own in self.rules_of.values():
            for each in own:
                classes = self.lemmas[each.lemma]
                classes[word_class(each.tags)] = classes.get(word_class(each.tags), 0) + 1


class Analogies:
    """`LikeWords` for one word, with that word itself left out."""

    def __init__(self, form: str, capital: bool, words: LikeWords) -> None:
        self._form, self._words = form, words
        self._own = words.rules_of.get(form, {})
        self._own_rules = list(self._own.values())
        self._own_tags = [each.tags for each in self._own]
        self._rules = dict(self._own)
        rules, self._longest = words.endings.rules(form, self._own_rules)
        self._shares = self._applied(rules.items())
        own_names = [rule for rule in self._own_rules if (form, rule) in words.names]
        as_name = words.name_endings.rules(form, own_names)[0] if capital else {}
        self._name_shares = self._applied(islice(as_name.items(), _AS_NAME))

    def _applied(self, rules: Iterable[tuple[EndingRule, float]]) -> dict[WordReading, float]:
        shares: dict[WordReading, float] = {}
        for rule, share in rules:
            if lemma := rule.edit.lemma(self._form):
                self._rules[reading := WordReading(lemma, rule.tags)] = rule
                shares.setdefault(reading, share)
        return shares

    def readings(self) -> Iterator[WordReading]:
        """The likeliest by its ending, as a word and as a name; then the commonest of known lemmas."""
        form, uses = self._form, self._words.rule_uses
        yield from self._shares
        yield from self._name_shares
        for at in range(len(form), 0, -1):
            for edit, rules in self._words.by_cut.get(form[at:], {}).items():
                if (lemma := edit.lemma(form)) in self._words.lemmas:
                    classes = self.classes(lemma)
                    fitting = (
                        rule
                        for rule in rules
                        if word_class(rule.tags) in classes and uses[rule] > (rule in self._own_rules)
                    )
                    for rule in islice(fitting, _BY_LEMMA):
                        self._rules[reading := WordReading(lemma, rule.tags)] = rule
                        yield reading

    def classes(self, lemma: str) -> Mapping[str, int]:
        """How many other words have this lemma, by part of speech."""
        classes = self._words.lemmas.get(lemma, {})
        own = [word_class(each.tags) for each in self._own if each.lemma == lemma]
        return (
            {name: n - own.count(name) for name, n in classes.items() if n > own.count(name)}
            if own
            else classes
        )

    def described(self, reading: WordReading) -> tuple[list[str], bytes, bool]:
        """The features of a reading's lemma, its evidence, and whether the lemma is new."""
        lemma, tags, name = reading.lemma, reading.tags, word_class(reading.tags)
        rule = self._rules.get(reading) or EndingRule(Edit.between(self._form, lemma), tags)
        classes, share = self.classes(lemma), self._shares.get(reading, 0.0)
        in_class, in_all = classes.get(name, 0), sum(classes.values())
        features = [f"lemma end {lemma[-2:]} {name}", f"edit {rule.edit.cut} {rule.edit.add}"]
        if in_class:
            features.append(f"lemma {lemma} {name}")
        evidence = packed_evidence(
            scaled_log(share),
            share,
            scaled_log(self._name_shares.get(reading, 0.0)),
            self._longest / 4,
            in_class > 0,
            log1p(in_class) / 2,
            in_all > 0,
            in_class / (in_all + 0.5),
            log1p(in_all) / 2,
            log1p(self._words.rule_uses.get(rule, 0) - self._own_rules.count(rule)) / 3,
            log1p(self._words.tag_uses.get(tags, 0) - self._own_tags.count(tags)) / 3,
            min(len(lemma), 10) / 5,
            min(len(rule.edit.cut), 12) / 4,
            lemma == self._form,
        )
        return features, evidence, not in_all
