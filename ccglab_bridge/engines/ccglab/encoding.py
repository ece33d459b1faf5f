"""Grammars, inputs and pairs as the driver reads them.

Every name of the user's becomes a number (`n7`), counted in order of first use. So no word can be
taken for Lisp syntax or for one of CCGlab's own field names, and two inputs whose entries differ
only in their names become the same text, and share one job.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import TypeAlias

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.terms import Apply, Bound, Const, Free, Lambda, Term
from ccglab_bridge.formats.compiled import lisp_category

Named: TypeAlias = Name | Const | Free

# CCGlab's rules bind these, and so capture a free name of the same spelling. That is its answer.
RULE_VARIABLES = frozenset({"X", "Y", "Z", "W", "H", "X1", "X2"})


class LispTemplate:
    """Lisp text with a numbered hole for each distinct name in it."""

    def __init__(self) -> None:
        self.text = ""
        self._holes: dict[Named, int] = {}
        self.rule_variables: dict[str, Named] = {}

    @property
    def names(self) -> list[Named]:
        return list(self._holes)

    def name(self, name: Named) -> str:
        # CCGlab tells variables and meta-categories by their first letter.
        sign = name.key[0] if isinstance(name, Name) and name.key[:1] in ("?", "@") else ""
        return f"{sign}n{{{self._holes.setdefault(name, len(self._holes))}}}"

    def words(self, words: Iterable[Name]) -> str:
        return f"({' '.join(map(self.name, words))})"

    def category(self, category: Category) -> str:
        return lisp_category(category, self.name)

    def term(self, term: Term, depth: int = 0) -> str:
        if isinstance(term, Apply):
            return f"({self.term(term.function, depth)} {self.term(term.argument, depth)})"
        if isinstance(term, Lambda):
            return f"(lam v{depth} {self.term(term.body, depth + 1)})"
        if isinstance(term, Bound):
            return f"v{depth - 1 - term.index}"
        if isinstance(term, Free) and term.name.key in RULE_VARIABLES:
            self.rule_variables.setdefault(term.name.key.lower(), term)
            return term.name.key
        return self.name(term)

    def item(self, item: Item) -> str:
        category, lf = self.category(item.category), self.term(item.lf)
        if isinstance(item, Entry):
            fields = f"(phon {self.name(item.form)}) (syn {category}) (sem {lf})"
        else:
            fields = f"(index unary) (insyn {self.category(item.source)}) (outsyn {category}) (outsem {lf})"
        return f"({float(item.weight)!r} {fields})"


@dataclass(frozen=True, slots=True)
class Part:
    """A template, and for each hole a number that stands for its name throughout one `Encoder`."""

    template: LispTemplate
    identities: tuple[int, ...]
    items: tuple[Item, ...] = ()


@dataclass(frozen=True, slots=True)
class Job:
    """Some grammar items, then what is asked about them. The item at index i has key i + 1."""

    question: Part
    groups: tuple[Part, ...]
    size: int = 1
    """A rough measure of the work."""

    @property
    def items(self) -> list[Item]:
        return [item for group in self.groups for item in group.items]

    def _numbered(self) -> list[tuple[Part, tuple[int, ...]]]:
        numbers: dict[int, int] = {}
        return [
            (part, tuple([numbers.setdefault(identity, len(numbers)) for identity in part.identities]))
            for part in (self.question, *self.groups)
        ]

    @property
    def shape(self) -> object:
        """Equal exactly when the texts are, and quicker to make."""
        return tuple((part.template.text, numbers) for part, numbers in self._numbered())

    @property
    def text(self) -> str:
        question, *groups = (part.template.text.format(*numbers) for part, numbers in self._numbered())
        return f"({''.join(groups)}) {question}"

    @property
    def names(self) -> dict[str, Named]:
        """What each symbol of `text` stands for, without its `?` or `@`."""
        names: dict[str, Named] = {}
        question, *groups = self._numbered()
        # The grammar's first spelling wins.
        for part, numbers in (question, *reversed(groups)):
            names |= part.template.rule_variables
            names |= {f"n{number}": name for number, name in zip(numbers, part.template.names, strict=True)}
        return names


class Encoder:
    """Makes jobs over one grammar."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._identities: dict[Named, int] = {}
        self._entries: dict[Name, list[Entry]] = {}
        for entry in grammar.entries:
            self._entries.setdefault(entry.form, []).append(entry)
        self._unary_rules = self._group(grammar.unary_rules)
        self._word = cache(lambda word: self._group(self._entries.get(word, ())))

    def unknown(self, words: Sequence[Name]) -> tuple[Name, ...]:
        return tuple(word for word in dict.fromkeys(words) if word not in self._entries)

    def _part(self, template: LispTemplate, items: Sequence[Item] = ()) -> Part:
        known = self._identities
        return Part(
            template, tuple(known.setdefault(name, len(known)) for name in template.names), tuple(items)
        )

    def _group(self, items: Sequence[Item]) -> Part:
        template = LispTemplate()
        template.text = "".join(map(template.item, items))
        return self._part(template, items)

    def job(self, words: Sequence[Name], question: LispTemplate) -> Job:
        """`question` about the entries of `words` and the unary rules, which is all that a parse sees."""
        groups = (*map(self._word, dict.fromkeys(words)), self._unary_rules)
        size = prod(1 + len(self._word(word).items) for word in words)
        return Job(self._part(question), groups, size)

    def whole_job(self, question: LispTemplate) -> Job:
        return Job(self._part(question), (self._group(self._grammar.items),))
