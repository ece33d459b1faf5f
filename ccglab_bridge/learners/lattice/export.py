"""The lexicon as a CCG grammar that scores a word exactly as `analyzer` does.

A word under construction is an atom with one feature for each affix slot. An affix fills its slot,
requires the outer ones to be empty, and passes on the inner ones in variables. A unary rule for each
cell of the paradigm then closes the word.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Atom, Functor, atom
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item, Scoring, UnaryRule
from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.rules import PRESETS
from ccglab_bridge.ccg.terms import Const, Term, affix
from ccglab_bridge.learners.lattice.edits import Change
from ccglab_bridge.learners.lattice.lexicon import Lexicon, Stem, context
from ccglab_bridge.learners.lattice.naming import distinct_names
from ccglab_bridge.learners.lattice.sounds import Sounds

SCORING = Scoring("likelihood", rules=PRESETS["application"])
CLOSING_BONUS = 30.0
"""CCG has no start symbol, so this lifts every closed word above every unfinished one."""
_EMPTY = "no"
_COMMENT = f"""Learned by ccglab-bridge's lattice method. Weights are natural logarithms.
s1, s2... are the suffix slots and p1, p2... the prefix slots, counted from the stem.
`after` is what the next suffix follows and `before` what the next prefix precedes: a morpheme, or a
stem with its change (~p>~b turns a final p into b), then V for a vowel or C for another letter.
An entry that names no neighbour applies anywhere; where another names it, their odds add.
Each unary rule closes a word as one cell of its paradigm, and carries a bonus of {CLOSING_BONUS:g}."""


class Exporter:
    """Items are made one by one, with the keys that they have in the whole grammar."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.sounds = Sounds(lexicon.vowels)
        names = distinct_names([*lexicon.systems, *(f"{s} base" for s in lexicon.systems)], _without_feature)
        self.closed = {name: names[name] for name in lexicon.systems}
        self.open = {name: names[f"{name} base"] for name in lexicon.systems}
        self.classes = Counter(lexicon.systems.values())
        self.slots: dict[str, list[str]] = {system: [] for system in self.classes}
        self.values: list[str] = []
        by_slot: dict[tuple[str, str], list[str]] = {}
        for number, morpheme in enumerate(lexicon.morphemes):
            by_slot.setdefault((morpheme.system, self._slot(number)), []).append(str(number))
        for (system, slot), numbers in by_slot.items():
            self.slots[system].append(slot)
            self.values += list(distinct_names([_EMPTY, *numbers], self._gloss).values())[1:]
        sizes = [1 + len(each.contexts) for each in lexicon.allomorphs] + [
            1 + len(c.contexts) for c in lexicon.cells
        ]
        self.keys = list(accumulate(sizes, initial=1))

    def grammar(self) -> Grammar:
        lexicon = self.lexicon
        items: list[Item] = []
        for number in range(len(lexicon.allomorphs)):
            items += self.affix_entries(number)
        for number in range(len(lexicon.cells)):
            items += self.closing_rules(number)
        for text, entries in lexicon.stems.items():
            for entry in entries:
                items.append(self.stem_entry(text, entry, len(items) + 1))
        return Grammar(tuple(items), SCORING, _COMMENT)

    def affix_entries(self, number: int) -> list[Entry]:
        allomorphs = self.lexicon.allomorphs
        owner, text, weight, contexts = allomorphs[number]
        system, prefix, _, tags = self.lexicon.morphemes[owner]
        slots, own = self.slots[system], self._slot(owner)
        side = "before" if prefix else "after"
        kept = [*slots[: slots.index(own)], *self._carried(system)]
        wanted = {name: f"?{name}" for name in kept if name != side} | dict.fromkeys(
            slots[slots.index(own) :], _EMPTY
        )
        gives = self._contexts[context(owner, self.sounds.kind(text[0] if prefix else text[-1]))]
        result = atom(self.open[system], **wanted | {own: self.values[owner], side: gives})
        heading = ""
        if not number or allomorphs[number - 1].morpheme != owner:
            meaning = " + ".join(tags) or "no tag of its own"
            heading = f"{self.closed[system]}, {'prefix' if prefix else 'suffix'} {own}: {meaning}"
        entries = []
        for key, (neighbour, value) in enumerate([("", weight), *contexts.items()], self.keys[number]):
            argument = atom(
                self.open[system], **wanted | ({side: self._contexts[neighbour]} if neighbour else {})
            )
            category = Functor(result, FORWARD if prefix else BACKWARD, argument, "*")
            entries.append(
                Entry(key, literal(text), symbol("aff"), category, self._meaning(tags), value, heading)
            )
            heading = ""
        return entries

    def closing_rules(self, number: int) -> list[UnaryRule]:
        word_class, tags, morphemes, silent, weight, contexts = self.lexicon.cells[number]
        filled = {self._slot(each): self.values[each] for each in morphemes}
        result, first = atom(self.closed[word_class]), self.keys[len(self.lexicon.allomorphs) + number]
        return [
            UnaryRule(
                key,
                symbol(f"cell{key - self.keys[len(self.lexicon.allomorphs)] + 1}"),
                self._word(word_class, filled | ({"after": self._contexts[neighbour]} if neighbour else {})),
                result,
                self._meaning(silent),
                round(value + CLOSING_BONUS, 5),
                "" if neighbour else tags,
            )
            for key, (neighbour, value) in enumerate([("", weight), *contexts.items()], first)
        ]

    def stem_entry(self, text: str, stem: Stem, key: int) -> Entry:
        lemma, word_class, change, weight = stem
        features = {"after": self._contexts.get(context(change, self.sounds.kind(text[-1])), "other")}
        if "before" in self._carried(self.lexicon.systems[word_class]):
            features["before"] = self._contexts[context("", self.sounds.kind(text[0]))]
        form, heading = literal(text), "Stems" if key == self.keys[-1] else ""
        root = Const(form if lemma == text else literal(lemma))
        return Entry(key, form, symbol("stem"), self._word(word_class, features), root, weight, heading)

    def stem_key(self, text: str, stem: Stem) -> int:
        """The key of a listed stem; for a new one, the first that is free."""
        key = self.keys[-1]
        for listed, entries in self.lexicon.stems.items():
            if listed == text and stem in entries:
                return key + entries.index(stem)
            key += len(entries)
        return key

    def _word(self, word_class: str, features: dict[str, str]) -> Atom:
        key = (word_class, *features.items())
        if key not in self._words:
            system = self.lexicon.systems[word_class]
            named = {"pos": self.closed[word_class]} if self.classes[system] > 1 else {}
            self._words[key] = atom(
                self.open[system], **dict.fromkeys(self.slots[system], _EMPTY) | features | named
            )
        return self._words[key]

    def _carried(self, system: str) -> list[str]:
        """The features besides slots that a system's words have."""
        return ["after", *["before"] * ("p1" in self.slots[system]), *["pos"] * (self.classes[system] > 1)]

    def _slot(self, morpheme: int) -> str:
        _, prefix, slot, _ = self.lexicon.morphemes[morpheme]
        return f"{'p' if prefix else 's'}{slot}"

    def _gloss(self, morpheme: str) -> str:
        if not morpheme.isdecimal():
            return morpheme
        return " ".join(map(_without_feature, self.lexicon.morphemes[int(morpheme)].tags)) or "marker"

    def _meaning(self, tags: Iterable[str]) -> Term:
        return affix(Const(symbol(self.lexicon.functions[tag])) for tag in tags)

    @cached_property
    def _words(self) -> dict[tuple[object, ...], Atom]:
        return {}

    @cached_property
    def _contexts(self) -> dict[str, str]:
        changes = [str(Change(*each)) for each in self.lexicon.changes]
        neighbours = ["", *changes, *map(str, range(len(self.lexicon.morphemes)))]

        def spell(name: str) -> str:
            neighbour, _, kind = name.rpartition(" ")
            return f"{'stem' if neighbour == str(Change()) else self._gloss(neighbour)} {kind}"

        return distinct_names(dict.fromkeys(context(n, kind) for n in neighbours for kind in "CV"), spell)


def _without_feature(tag: str) -> str:
    return tag.rpartition("=")[2]
