"""Finding entries in a lexicon, and grouping affixes under their functions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ccglab_bridge.ccg.categories import Atom, Category, Functor
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item
from ccglab_bridge.ccg.names import Name, fold
from ccglab_bridge.ccg.terms import Lambda, constants
from ccglab_bridge.data.orthography import lower_cases


def added_functions(item: Item) -> tuple[Name, ...]:
    """The constants that an affix (or any functor) adds, innermost first. A root has none."""
    if not isinstance(item.lf, Lambda) and not isinstance(item.category, Functor):
        return ()
    return tuple(constant.name for constant in reversed(constants(item.lf)))


def is_root(entry: Entry) -> bool:
    return not isinstance(entry.category, Functor)


def heaviest_first(entries: Iterable[Entry]) -> list[Entry]:
    """Equal weights keep their order."""
    return sorted(entries, key=lambda entry: -entry.weight)


def weight_changes(trained: Grammar, untrained: Grammar | None) -> dict[int, float]:
    """What training added to each entry's weight, by key; nothing if the untrained weights are unknown."""
    before = {entry.key: entry.weight for entry in untrained.entries} if untrained else {}
    return {entry.key: entry.weight - before[entry.key] for entry in trained.entries if entry.key in before}


def _fits(pattern: Category, category: Category) -> bool:
    if isinstance(pattern, Atom) and isinstance(category, Atom):
        return pattern.name == category.name and set(pattern.features) <= set(category.features)
    if isinstance(pattern, Functor) and isinstance(category, Functor):
        return (
            pattern.slash in (category.direction, category.slash)
            and _fits(pattern.result, category.result)
            and _fits(pattern.argument, category.argument)
        )
    return pattern == category


def _patterns(texts: Iterable[str]) -> list[str]:
    """A capital I may be that of `ı`, and a bracket stands for itself."""
    return [fold(each).replace("[", "[[]") for text in texts for each in (text, *lower_cases(text))]


def _spelled(patterns: Sequence[str], text: str) -> bool:
    letters = fold(text)
    return any(fnmatchcase(each, pattern) for pattern in patterns for each in (letters, letters.strip("- ")))


@dataclass(frozen=True, slots=True)
class Selection:
    """Entries that pass every test given, and any one value of each.

    Forms and functions match in any letter case, with `*` and `?` as wildcards, and a form with or
    without an affix's hyphen. A category matches those that add features or modalities to it.
    """

    forms: Sequence[str] = ()
    functions: Sequence[str] = ()
    categories: Sequence[Category] = ()
    min_weight: float | None = None
    max_weight: float | None = None

    def select(self, entries: Iterable[Entry]) -> list[Entry]:
        forms = _patterns(self.forms)
        functions = _patterns(function.removeprefix("!") for function in self.functions)
        return [
            entry
            for entry in entries
            if (self.min_weight is None or entry.weight >= self.min_weight)
            and (self.max_weight is None or entry.weight <= self.max_weight)
            and (not self.categories or any(_fits(each, entry.category) for each in self.categories))
            and (not forms or _spelled(forms, entry.form.text))
            and (not functions or any(_spelled(functions, each.name.text) for each in constants(entry.lf)))
        ]


def allomorphs(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Under each function (`plu`, or `plu+loc` if fused), each form's heaviest entry, heaviest first."""
    groups: dict[tuple[Name, ...], dict[Name, Entry]] = {}
    for entry in heaviest_first(entries):
        if functions := added_functions(entry):
            groups.setdefault(functions, {}).setdefault(entry.form, entry)
    in_order = sorted(groups, key=lambda functions: (len(functions), [name.key for name in functions]))
    return {"+".join(map(str, functions)): list(groups[functions].values()) for functions in in_order}


@dataclass(frozen=True, slots=True)
class Grid:
    """Values by row and column label; `None` where there is none."""

    rows: list[str]
    columns: list[str]
    values: list[list[float | None]]


def morpheme_grid(entries: Iterable[Entry], forms: int = 44, functions: int = 30) -> Grid:
    """Weights by form and function, for the heaviest forms of the heaviest functions.

    Functions take turns to bring in a form, and forms stand in the order of their heaviest function,
    so that a lexicon with one meaning per morpheme shows a diagonal.
    """
    groups = allomorphs(entries)
    chosen = set(sorted(groups, key=lambda name: (name.count("+"), -groups[name][0].weight))[:functions])
    columns = [name for name in groups if name in chosen]
    weights = [{entry.form.text: entry.weight for entry in groups[name]} for name in columns]
    turns = sorted(
        (turn, -weight, form) for each in weights for turn, (form, weight) in enumerate(each.items())
    )
    rows = list(dict.fromkeys(form for _, _, form in turns))[:forms]

    def place(form: str) -> tuple[int, float]:
        weight, column = min((-each[form], column) for column, each in enumerate(weights) if form in each)
        return column, weight

    rows.sort(key=place)
    return Grid(rows, columns, [[each.get(form) for each in weights] for form in rows])
