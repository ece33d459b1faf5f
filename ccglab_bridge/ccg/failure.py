"""Why an input has no parse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Atom, Category, Direction, Functor, Singleton
from ccglab_bridge.ccg.chart.cky import Span
from ccglab_bridge.ccg.chart.forest import Node
from ccglab_bridge.ccg.matching import is_meta, is_variable, match
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.parser import Parser, Tokens
from ccglab_bridge.ccg.rules import PRESETS, active_rules, uses_normal_form
from ccglab_bridge.errors import LimitError

_MOST_SHOWN = 3
_MOST_TRIED = 40


@dataclass(frozen=True, slots=True)
class Piece:
    """A constituent over tokens `start` to `end` (exclusive)."""

    start: int
    end: int
    text: str
    categories: tuple[Category, ...]


@dataclass(frozen=True, slots=True)
class Failure:
    """`reasons` are sentences; `pieces` are the fewest constituents that cover the input."""

    reasons: tuple[str, ...]
    pieces: tuple[Piece, ...] = ()


def explain(parser: Parser, words: Sequence[Name], category: Category | None = None) -> Failure:
    """Why `parser.parse(words, category=category)` found nothing."""
    if not words:
        return Failure(("the input is empty",))
    tokens = parser.tokens(words)
    if tokens.unknown and not parser.grammar.scoring.guess_unknown:
        reasons = [_unknown_word(parser, word) for word in tokens.unknown]
        return Failure((*reasons, *_if_segmented(parser, words, category)))
    if not tokens.columns:
        return Failure(("the input has no known words",))
    found = _constituents(parser, tokens)
    pieces = _fewest_pieces(found, tokens.last_place)
    if len(pieces) == 1:
        if category is None:
            return Failure(("without what was skipped, the input lacks an argument",), pieces)
        whole = ", ".join(map(str, pieces[0].categories))
        return Failure((f"the input parses as {whole}, but not as {category}",), pieces)
    meetings = [
        (piece, direction, neighbour)
        for direction in (BACKWARD, FORWARD)
        for piece, neighbour in _neighbours(found, pieces, direction)
    ]
    reasons = [reason for meeting in meetings for reason in _near_misses(*meeting)] or [
        reason
        for piece, direction, neighbour in meetings
        if piece in pieces and (neighbour is None or neighbour in pieces)
        for reason in _unmet(piece, direction, neighbour)
    ]
    reasons = list(dict.fromkeys(reasons))[: 2 * _MOST_SHOWN]
    if not reasons:
        reasons = ["no piece has a slash that looks towards its neighbour"]
    return Failure((*_switches(parser, words, category), *reasons), pieces)


def _constituents(parser: Parser, tokens: Tokens) -> dict[Span, Piece]:
    """The chart: every stretch of the input that has a category."""
    cells = parser.chart.cells(tokens.columns, tokens.forms, tokens.spans)
    return {
        span: Piece(*span, tokens.text(*span), _categories(parser, nodes)) for span, nodes in cells.items()
    }


def _if_segmented(parser: Parser, words: Sequence[Name], category: Category | None) -> Iterator[str]:
    if parser.grammar.scoring.segment:
        return
    written = parser.switched(replace(parser.grammar.scoring, segment=True))
    try:
        tokens = written.tokens(words)
        if written.chart.pack(tokens.columns, tokens.forms, tokens.goal(category), tokens.spans).forest.roots:
            yield "it parses with --segment, which cuts written words into the grammar's entries"
        elif len(tokens.unknown) < len(parser.unknown(words)):
            yield "try --segment, which cuts written words into the grammar's entries"
    except LimitError:
        return


def _unknown_word(parser: Parser, word: Name) -> str:
    if len(word.text) > limits.WORD_LETTERS:
        return f"unknown word of {len(word.text):,} letters"
    if parser.grammar.scoring.segment and (end := parser.spellings.longest_stem(word)):
        return f"unknown word `{word}`: no suffixes spell `{word.text[end:]}` after `{word.text[:end]}`"
    near = " or ".join(f"`{form}`" for form in parser.spellings.near(word, _MOST_SHOWN))
    return f"unknown word `{word}`" + (f"; did you mean {near}?" if near else "")


def _categories(parser: Parser, nodes: list[Node]) -> tuple[Category, ...]:
    """The shortest first."""
    categories = tuple(dict.fromkeys(map(parser.chart.category, nodes)))
    return tuple(sorted(categories, key=lambda each: len(str(each)))) if categories[1:] else categories


def _fewest_pieces(found: dict[Span, Piece], length: int) -> tuple[Piece, ...]:
    covers: list[tuple[Piece, ...]] = [()]
    for end in range(1, length + 1):
        options = ((*covers[start], found[start, end]) for start in range(end) if (start, end) in found)
        covers.append(min(options, key=len))
    return covers[-1]


def _neighbours(
    found: dict[Span, Piece], pieces: Sequence[Piece], direction: Direction
) -> Iterator[tuple[Piece, Piece | None]]:
    """The constituents that meet at each gap, longest first, the one that looks in `direction` first."""
    longest_first = sorted(found.values(), key=lambda piece: piece.start - piece.end)
    for gap in (piece.end for piece in pieces[:-1]):
        for left in [piece for piece in longest_first if piece.end == gap][:_MOST_SHOWN]:
            for right in [piece for piece in longest_first if piece.start == gap][:_MOST_SHOWN]:
                yield (left, right) if direction == FORWARD else (right, left)
    yield pieces[-1 if direction == FORWARD else 0], None


def _looking(piece: Piece, direction: Direction) -> list[Functor]:
    functors = (each for each in piece.categories[:_MOST_TRIED] if isinstance(each, Functor))
    return [functor for functor in functors if functor.direction == direction]


def _needs(piece: Piece, functor: Functor) -> str:
    side = "right" if functor.direction == FORWARD else "left"
    return f"`{piece.text}` ({functor}) needs {functor.argument} on its {side}"


def _takes(functor: Functor, neighbour: Piece) -> bool:
    return is_meta(functor) or any(
        match(functor.argument, each) for each in neighbour.categories[:_MOST_TRIED]
    )


def _near_misses(piece: Piece, direction: Direction, neighbour: Piece | None) -> Iterator[str]:
    """Where its neighbour nearly is what `piece` needs on that side."""
    if neighbour is None:
        return
    for functor in _looking(piece, direction):
        if not _takes(functor, neighbour):
            for other in neighbour.categories[:_MOST_TRIED]:
                if clashes := _clashes(functor.argument, other):
                    yield f"{_needs(piece, functor)}, but `{neighbour.text}` is {other}: {', '.join(clashes)}"
        elif functor.lexical and neighbour.end - neighbour.start > 1:
            yield f"{_needs(piece, functor)}, but a double slash takes only one word, not `{neighbour.text}`"


def _unmet(piece: Piece, direction: Direction, neighbour: Piece | None) -> Iterator[str]:
    """What `piece` needs on that side, and does not find."""
    for functor in _looking(piece, direction):
        if neighbour is None:
            yield f"{_needs(piece, functor)}, and nothing is there"
        elif not _takes(functor, neighbour):
            others = " or ".join(map(str, neighbour.categories[:_MOST_SHOWN]))
            yield f"{_needs(piece, functor)}, but `{neighbour.text}` is {others}"


def _clashes(wanted: Category, found: Category) -> list[str] | None:
    """The features and modalities that keep two categories apart; None if more than that does."""
    if isinstance(wanted, Singleton) or isinstance(found, Singleton):
        return [] if wanted == found else None
    if isinstance(wanted, Atom) and isinstance(found, Atom):
        if wanted.name != found.name:
            return None
        values = {feature: value for feature, value in found.features if not is_variable(value)}
        return [
            f"{feature}={value} clashes with {feature}={values[feature]}"
            for feature, value in wanted.features
            if values.get(feature, value) != value and not is_variable(value)
        ]
    if isinstance(wanted, Atom) or isinstance(found, Atom) or wanted.direction != found.direction:
        return None
    result, argument = _clashes(wanted.result, found.result), _clashes(wanted.argument, found.argument)
    if result is None or argument is None:
        return None
    unlike = len({wanted.modality, found.modality} - {""}) > 1
    return [*result, *[f"{wanted.slash} clashes with {found.slash}"] * unlike, *argument]


def _switches(parser: Parser, words: Sequence[Name], category: Category | None) -> Iterator[str]:
    """A switch that would let the input parse."""
    scoring = parser.grammar.scoring
    changes = [("without normal form", replace(scoring, normal_form=False))] * uses_normal_form(scoring)
    if not PRESETS["basic"] <= active_rules(scoring):
        changes.append(("with the basic rules", replace(scoring, rules=PRESETS["basic"])))
    for change, changed in changes:
        try:
            if parser.switched(changed).pack(words, category).forest.roots:
                yield f"it parses {change}"
                return
        except LimitError:
            return
    yield from _if_segmented(parser, words, category)
