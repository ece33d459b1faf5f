r"""Type raising from the verbs' categories, as in section 4.4 of CCGlab 7.3's manual.

A verb's outermost argument is raised over that verb: `(S\NP)/NP` gives `NP --> (S\NP)\((S\NP)/NP)`.
Then, from the last verb to the first, a rule merges into the first kept rule whose input and output it
both matches. That keeps its output, and takes whatever the two inputs have in common: the rules of
`S\NP[num=sg]` and of a later `S\NP` become the one rule `NP --> S/(S\NP)`.
"""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Atom, Category, Functor, Singleton, head
from ccglab_bridge.ccg.grammar import Entry, Grammar, UnaryRule
from ccglab_bridge.ccg.matching import is_meta, is_variable, match
from ccglab_bridge.ccg.names import symbol
from ccglab_bridge.ccg.terms import Apply, Bound, Free, Lambda
from ccglab_bridge.errors import InputError, LimitError

logger = logging.getLogger(__name__)

_RAISE = Lambda(Lambda(Apply(Bound(0), Bound(1)), symbol("p")), symbol("x"))
_MOST_NAMED = 5


@dataclass(slots=True)
class _Raising:
    source: Category
    verb: Functor
    entries: list[Entry]

    @property
    def category(self) -> Functor:
        direction = FORWARD if self.verb.direction == BACKWARD else BACKWARD
        return Functor(self.verb.result, direction, self.verb, self.verb.modality)


def _outline(category: Category) -> object:
    """All that two categories must share in order to match."""
    if isinstance(category, Functor):
        return _outline(category.result), category.direction, _outline(category.argument)
    return category.name if isinstance(category, Atom) else category


def _in_common(kept: Category, other: Category) -> Category:
    """Of two matching inputs. As in CCGlab, a functor stays as it is."""
    if not (isinstance(kept, Atom) and isinstance(other, Atom)):
        return kept
    shared = dict(other.features)
    return Atom(
        kept.name,
        tuple((name, value) for name, value in kept.features if name in shared and not is_variable(value)),
    )


def _raisings(verbs: list[Entry], merge: bool) -> list[_Raising]:
    kept: dict[object, list[_Raising]] = {}
    homes: dict[Category, _Raising] = {}
    compared = 0
    for entry in reversed(verbs):
        verb = entry.category
        if not isinstance(verb, Functor):
            continue
        alike = kept.setdefault(_outline(verb), [])
        home = homes.get(verb)
        if home is None and merge:
            home = next(
                (each for each in alike if match(each.verb, verb) and match(each.source, verb.argument)), None
            )
            if (compared := compared + len(alike)) > limits.RAISED_RULE_PAIRS:
                raise LimitError(
                    f"merging passes the limit of {limits.RAISED_RULE_PAIRS:,} pairs of rules; use --no-merge"
                )
        if home is None:
            alike.append(home := _Raising(verb.argument, verb, []))
        elif merge:
            home.source = _in_common(home.source, verb.argument)
        home.entries.insert(0, entry)
        homes[verb] = home
    place = {entry.key: index for index, entry in enumerate(verbs)}
    return sorted(
        (each for alike in kept.values() for each in alike), key=lambda each: place[each.entries[0].key]
    )


def _is_too_wide(raising: _Raising) -> bool:
    """Whether it takes arguments that the verb in its own output refuses."""
    wanted, source = raising.verb.argument, raising.source
    return (
        isinstance(wanted, Atom)
        and isinstance(source, Atom)
        and any(
            not is_variable(value) and name not in dict(source.features) for name, value in wanted.features
        )
    )


def type_raise(grammar: Grammar, tags: Iterable[str], merge: bool = True) -> Grammar:
    """`grammar` with type-raising rules at its end. Rules that it already has are not added again.

    Args:
        grammar: The grammar to extend.
        tags: The parts of speech of the entries whose outermost arguments are to be raised.
        merge: Whether to merge matching rules as CCGlab does, which can drop features.
    """
    wanted = dict.fromkeys(map(symbol, [tags] if isinstance(tags, str) else tags))
    present = dict.fromkeys(entry.tag for entry in grammar.entries)
    if missing := [str(tag) for tag in wanted if tag not in present]:
        raise InputError(
            f"no entry is tagged {', '.join(missing)}; the tags are {', '.join(map(str, present))}"
        )
    # CCGlab also writes rules that never apply: for `@X`, and for a singleton that is nothing's category.
    yielded = {head(item.category) for item in grammar.items}
    raisings = [
        each
        for each in _raisings([entry for entry in grammar.entries if entry.tag in wanted], merge)
        if not is_meta(each.verb) and (each.source in yielded or not isinstance(each.source, Singleton))
    ]
    if not raisings:
        raise InputError("no entry with those tags has an argument to raise")
    existing = {(rule.source, rule.category) for rule in grammar.unary_rules if rule.lf == _RAISE}
    taken = {rule.name for rule in grammar.unary_rules}
    names = (name for number in count(1) if (name := symbol(f"T{number}")) not in taken)
    keys = count(max(item.key for item in grammar.items) + 1)
    rules, too_wide = list[UnaryRule](), list[str]()
    for each in raisings:
        if (each.source, each.category) not in existing:
            forms = list(dict.fromkeys(str(entry.form) for entry in each.entries))
            note = "for " + ", ".join(forms[:_MOST_NAMED] + ["..."] * (len(forms) > _MOST_NAMED))
            heading = "" if rules else "Type raising"
            rule = UnaryRule(next(keys), next(names), each.source, each.category, _RAISE)
            rules.append(replace(rule, heading=heading, source_lf=Free(symbol("x")), note=note))
            too_wide += [str(rules[-1].name)] * _is_too_wide(each)
    if too_wide:
        logger.warning(
            "%s: merged as in CCGlab, so raising arguments that the verb refuses; see --no-merge",
            ", ".join(too_wide[:_MOST_NAMED] + ["..."] * (len(too_wide) > _MOST_NAMED)),
        )
    return replace(grammar, items=(*grammar.items, *rules))
