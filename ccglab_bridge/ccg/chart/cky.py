"""The one CKY chart. It looks at categories only; `lf_forest` adds logical forms to its forests."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, partial
from typing import TypeAlias

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import Category, head, singletons
from ccglab_bridge.ccg.chart.forest import NO_TERM, Column, Forest, Lexeme, Node, Packed
from ccglab_bridge.ccg.chart.term_store import NoNormalFormError, TermId, TermStore
from ccglab_bridge.ccg.combining import Constituent, RuleSet
from ccglab_bridge.ccg.grammar import Item, Scoring, UnaryRule
from ccglab_bridge.ccg.matching import bind, match
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.rules import RULES, combinator
from ccglab_bridge.ccg.screening import HeadClasses, Sketch, worth_trying
from ccglab_bridge.ccg.terms import Const, Free, Term, discards
from ccglab_bridge.errors import LimitError

Span: TypeAlias = tuple[int, int]
Spans: TypeAlias = tuple[Span, ...] | None
Words: TypeAlias = tuple[Name, ...]
Sides: TypeAlias = tuple[Words, Words]
"""The words of two neighbours, where they are those of a singleton category."""
_Outcomes: TypeAlias = Sequence[tuple[int, int]]

_TOO_LARGE = (
    f"the chart passes the limit of {limits.CHART_EDGES:,} combinations or "
    f"{limits.CATEGORY_PAIRS:,} pairs of categories; use fewer rules"
)


def _checked_length(columns: Sequence[Column], spans: Spans) -> int:
    if spans is None and len(columns) > limits.INPUT_TOKENS:
        raise LimitError(f"the input is past the limit of {limits.INPUT_TOKENS} tokens")
    return max(end for _, end in spans) if spans else len(columns)


class _Cell:
    """The nodes over one span, and the unions of their signatures of `screening`."""

    __slots__ = ("as_left", "as_right", "end", "following", "nodes")

    def __init__(self, end: int, nodes: list[Node], sketches: list[Sketch]) -> None:
        self.end = end
        self.nodes = nodes
        self.following: dict[int, list[Node]] = {}
        """Those that a signature on their left lets through. Many neighbours have the same one."""
        as_left = as_right = 0
        for node in nodes:
            sketch = sketches[node.constituent]
            as_left |= sketch.as_left
            as_right |= sketch.as_right
        self.as_left = as_left
        self.as_right = as_right


class Chart:
    """Builds forests, and remembers every category, term and forest that it has met."""

    def __init__(self, unary_rules: Sequence[UnaryRule], scoring: Scoring) -> None:
        self.scoring = scoring
        self.terms = TermStore()
        self.constituents: list[Constituent] = []
        self.constants: list[Const | Free] = []
        self.size = 0
        """Edges built so far: a measure of the memory held."""
        self._rules = RuleSet(scoring)
        self._constituent_ids: dict[Hashable, int] = {}
        self._heads = HeadClasses()
        self._sketches: list[Sketch] = []
        self._constant_ids: dict[Hashable, int] = {}
        self._singletons: set[Words] = set()
        self._outcomes: dict[Sides, dict[int, dict[int, _Outcomes]]] = defaultdict(partial(defaultdict, dict))
        self._pairs = 0
        self._raised: dict[bool, dict[int, _Outcomes]] = {False: {}, True: {}}
        self._forests: dict[object, Forest] = {}
        self._values: dict[TermId, Term] = {}
        self._combined: dict[tuple[int, TermId, TermId], TermId] = {}
        self.unary_rules = unary_rules
        self._unary_heads = [self._heads[head(rule.source)].wanted for rule in unary_rules]
        self.unary = [self._lexeme(rule) for rule in unary_rules]

    @cached_property
    def unary_discards(self) -> bool:
        """Whether a unary rule's logical form ignores an argument."""
        return any(discards(rule.lf) for rule in self.unary_rules)

    def category(self, node: Node) -> Category:
        return self.constituents[node.constituent].category

    def constant_id(self, constant: Const | Free) -> int:
        number = self._constant_ids.setdefault(
            (isinstance(constant, Const), constant.name.key), len(self.constants)
        )
        if number == len(self.constants):
            self.constants.append(constant)
        return number

    def _constituent_id(self, constituent: Constituent) -> int:
        category, lexical, composed = constituent
        number = self._constituent_ids.setdefault((category.key, lexical, composed), len(self.constituents))
        if number == len(self.constituents):
            self.constituents.append(constituent)
            self._sketches.append(Sketch(category, self._heads, self._rules.active))
            for singleton in singletons(category) if lexical else ():
                self._singletons.add(singleton.words)
        return number

    def _lexeme(self, item: Item) -> Lexeme:
        constants: list[int] = []

        def next_slot(constant: Const | Free) -> int:
            constants.append(self.constant_id(constant))
            return len(constants) - 1

        try:
            template = self.terms.load(item.lf, next_slot)
        except NoNormalFormError as error:
            name = item.name if isinstance(item, UnaryRule) else item.form
            raise LimitError(f"entry {item.key} ({name}): {error}") from None
        constituent = self._constituent_id(Constituent(item.category, True))
        return Lexeme(item, item.weight, constituent, template, tuple(constants))

    def column(self, entries: Iterable[Item]) -> Column:
        return Column.of([self._lexeme(entry) for entry in entries])

    def lf(self, lexeme: Lexeme) -> TermId:
        """A lexeme's logical form, with indices into `constants` as its labels."""
        return self.terms.relabel(lexeme.template, lexeme.constants)

    def value(self, term: TermId) -> Term:
        """The logical form whose labels are indices into `constants`."""
        return self.terms.unload(term, self.constants, self._values)

    def normal_form(self, lf: Term) -> Term:
        return self.value(self.terms.load(lf, self.constant_id))

    def combine_terms(self, rule: int, left: TermId, right: TermId) -> TermId:
        """The logical form that `RULES[rule]` builds."""
        functor, other = (left, right) if RULES[rule].direction == "/" else (right, left)
        if not RULES[rule].family:
            return self.terms.apply(functor, other)
        term = self._combined.get((rule, left, right))
        if term is None:
            glue = combinator(RULES[rule], self.scoring)
            term = self._combined[rule, left, right] = self.terms.call(glue, functor, other)
        return term

    def step(self, rule: int, first: TermId, second: TermId | None = None) -> TermId:
        """The logical form that a binary rule builds or, with no `second`, a unary rule."""
        if second is None:
            return self.terms.apply(self.lf(self.unary[rule]), first)
        return self.combine_terms(rule, first, second)

    def pack(
        self, columns: Sequence[Column], words: Words, goal: Category | None = None, spans: Spans = None
    ) -> Packed:
        """Every derivation of the whole input, or those whose category matches `goal`.

        `words` has each column's form. Columns follow one another, unless `spans` places them in a lattice.
        """
        spelled = self._singleton_spans(words, spans)
        shapes = tuple([column.shape for column in columns])
        key = shapes, tuple(spelled.items()), goal, spans
        forest = self._forests.get(key)
        if forest is None:
            length = _checked_length(columns, spans)
            # Every derivation needs an entry for each token, unless another cut goes round it.
            hopeless = spans is None and not all(shapes)
            roots = [] if hopeless else self._cells(columns, length, spelled, spans).get((0, length), [])
            if goal is not None:
                roots = [root for root in roots if match(goal, self.category(root))]
            forest = self._forests[key] = Forest(len(columns), roots, spans is not None)
        if spans is not None and forest.roots:
            used = [index for index, labels in enumerate(forest.labels) if labels]
            if len({spans[index][0] for index in used}) == len(used) <= limits.INPUT_TOKENS:
                # Syntax has left one cut, which is then an input like any other, as CCGlab would see it.
                return self.pack(
                    [columns[each] for each in used], tuple([words[each] for each in used]), goal
                )
        return Packed.of(forest, columns)

    def _singleton_spans(self, words: Words, spans: Spans) -> dict[Span, Words]:
        """Where the words of a singleton category stand."""
        if not self._singletons:
            return {}
        places: dict[str, list[Span]] = {}
        for index, word in enumerate(words):
            places.setdefault(word.key, []).append(spans[index] if spans else (index, index + 1))
        spelled = {}
        for singleton in self._singletons:
            found = places.get(singleton[0].key) if singleton else None
            if not found:
                continue
            for word in singleton[1:]:
                following = places.get(word.key, ())
                found = [(start, end) for start, gap in found for middle, end in following if gap == middle]
            spelled.update(dict.fromkeys(found, singleton))
        return spelled

    def cells(self, columns: Sequence[Column], words: Words, spans: Spans = None) -> dict[Span, list[Node]]:
        """The whole chart, with the constituents that lead nowhere."""
        return self._cells(
            columns, _checked_length(columns, spans), self._singleton_spans(words, spans), spans
        )

    def _cells(
        self, columns: Sequence[Column], length: int, spelled: dict[Span, Words], spans: Spans
    ) -> dict[Span, list[Node]]:
        cells: dict[Span, list[Node]] = {}
        for index, column in enumerate(columns):
            start, end = span = spans[index] if spans else (index, index + 1)
            leaves = []
            for constituent, term in column.shape:
                leaves.append(Node(start, end, constituent, term, 0, index))
            self._add(cells, span, leaves, True)
        most = self.size + limits.CHART_EDGES, self._pairs + limits.CATEGORY_PAIRS
        # Most cells are empty, so each place lists those that start there, shortest first.
        starting: list[list[_Cell]] = []
        built: dict[int, Node] = {}
        sides: Sides = (), ()
        for end in range(1, length + 1):
            starting.append([])
            ending: list[_Cell | None] = [None] * end
            for start in range(end - 1, -1, -1):
                for lefts in starting[start]:
                    if (rights := ending[lefts.end]) and lefts.as_left & rights.as_right:
                        if spelled:
                            sides = spelled.get((start, lefts.end), ()), spelled.get((lefts.end, end), ())
                        self._extend(lefts, rights, sides, built, most)
                if built:
                    self._add(cells, (start, end), [*built.values()], False)
                    built.clear()
                if nodes := cells.get((start, end)):
                    ending[start] = cell = _Cell(end, nodes, self._sketches)
                    starting[start].append(cell)
        return cells

    def _add(self, cells: dict[Span, list[Node]], span: Span, nodes: list[Node], lexical: bool) -> None:
        if self.unary_rules:
            self._raise(nodes, lexical)
        if span in cells:
            cells[span] += nodes
        elif nodes:
            cells[span] = nodes

    def _extend(
        self, lefts: _Cell, rights: _Cell, sides: Sides, built: dict[int, Node], most: tuple[int, int]
    ) -> None:
        """Combine each of `lefts` with each of `rights`, within the `most` edges and pairs."""
        by_left, sketches, size = self._outcomes[sides], self._sketches, self.size
        if len(lefts.nodes) * len(rights.nodes) > limits.CATEGORY_PAIRS:
            raise LimitError(_TOO_LARGE)
        for left in lefts.nodes:
            if not (wanted := sketches[left.constituent].as_left & rights.as_right):
                continue
            following = rights.following.get(wanted)
            if following is None:
                following = rights.following[wanted] = []
                for right in rights.nodes:
                    if wanted & sketches[right.constituent].as_right:
                        following.append(right)
            known = by_left[left.constituent]
            for right in following:
                outcomes = known.get(right.constituent)
                if outcomes is None:
                    outcomes = known[right.constituent] = self.combinations(
                        left.constituent, right.constituent, sides
                    )
                for rule, constituent in outcomes:
                    node = built.get(constituent)
                    if node is None:
                        node = built[constituent] = Node(left.start, right.end, constituent)
                    node.edges.append((rule, left, right))
                    size += 1
        self.size = size
        if size > most[0] or self._pairs > most[1]:
            raise LimitError(_TOO_LARGE)

    def combinations(self, left: int, right: int, sides: Sides) -> _Outcomes:
        """The binary rules that take two constituents, each with what it builds."""
        self._pairs += 1
        if not (rules := worth_trying(self._sketches[left], self._sketches[right]) & self._rules.active):
            return ()
        found = self._rules.combine(self.constituents[left], self.constituents[right], sides, rules)
        return [(rule, self._constituent_id(made)) for rule, made in found] if found else ()

    def _raise(self, cell: list[Node], lexical: bool) -> None:
        """Each rule runs once, in file order, and sees the earlier rules' output but not its own."""
        waiting: dict[int, dict[int, Node]] = {}
        new: Iterable[Node] = cell
        while True:
            for child in new:
                for index, constituent in self.raisings(child.constituent, lexical):
                    if index >= child.stage:
                        made = waiting.setdefault(index, {})
                        if constituent not in made:
                            made[constituent] = Node(child.start, child.end, constituent, NO_TERM, index + 1)
                        made[constituent].edges.append((index, child, None))
                        self.size += 1
            if not waiting:
                return
            new = waiting.pop(min(waiting)).values()
            cell += new

    def raisings(self, constituent: int, lexical: bool) -> _Outcomes:
        """The unary rules that take `constituent`, each with what it builds."""
        raisings = self._raised[lexical].get(constituent)
        if raisings is None:
            category, own = self.constituents[constituent].category, self._sketches[constituent].head
            raisings = self._raised[lexical][constituent] = [
                (index, self._constituent_id(Constituent(bind(rule.category, found[1]), lexical)))
                for index, rule in enumerate(self.unary_rules)
                if own & self._unary_heads[index] and (found := match(category, rule.source))
            ]
        return raisings
