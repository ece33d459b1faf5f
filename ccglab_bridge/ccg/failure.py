"""Why an input has no parse."""

import difflib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Atom, Category, Direction, Functor, Singleton
from ccglab_bridge.ccg.chart.cky import Span
from ccglab_bridge.ccg.chart.forest import Node
from ccglab_bridge.ccg.grammar import Item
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
        spellings = _loose_spellings(parser)
        reasons = [_unknown_word(word, spellings, parser.grammar.scoring.segment) for word in tokens.unknown]
        return Failure((*reasons, *_if_segmented(parser, words, category)))
    if not tokens.columns:
        return Failure(("the input has no known words",))
    found = _constituents(parser, tokens)
    pieces = _fewest_pieces(found, tokens.last_place)
    if len(pieces) == 1:
        whole = ", ".join(map(str, pieces[0].categories))
        return Failure((f"the input parses as {whole}, but not as {category}",), pieces)
    near, plain = [], []
    for direction in (BACKWARD, FORWARD):
        for piece, neighbour in _neighbours(found, pieces, direction):
            for is_near, reason in _wants(piece, direction, neighbour):
                if is_near:
                    near.append(reason)
                elif piece in pieces and (neighbour is None or neighbour in pieces):
                    plain.append(reason)
    reasons = list(dict.fromkeys(near or plain))[: 2 * _MOST_SHOWN]
    if not reasons:
        reasons = ["no piece has a slash that looks towards its neighbour"]
    return Failure((*_switches(parser, words, tokens, category), *reasons), pieces)


def _constituents(parser: Parser, tokens: Tokens) -> dict[Span, Piece]:
    """The chart: every stretch of the input that has a category."""
    cells = parser.chart.cells(tokens.columns, tokens.forms, tokens.spans)
    return {
        span: Piece(*span, tokens.text(*span), _categories(parser, nodes)) for span, nodes in cells.items()
    }


def _if_segmented(parser: Parser, words: Sequence[Name], category: Category | None) -> Iterator[str]:
    if parser.grammar.scoring.segment:
        return
    written = parser.segmenting
    try:
        if written.pack(words, category).forest.roots:
            yield "it parses with --segment, which cuts written words into the grammar's entries"
        elif len(written.unknown(words)) < len(parser.unknown(words)):
            yield "try --segment, which cuts written words into the grammar's entries"
    except LimitError:
        return


def _loosely(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.upper().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _loose_spellings(parser: Parser) -> dict[str, list[Name]]:
    spellings: dict[str, list[Name]] = {}
    for form in parser.lexicon:
        spellings.setdefault(_loosely(form.text), []).append(form)
    return spellings


def _unknown_word(word: Name, spellings: dict[str, list[Name]], segment: bool) -> str:
    if len(word.text) > limits.WORD_LETTERS:
        return f"unknown word of {len(word.text):,} letters"
    loose = _loosely(word.text)
    stems = [end for end in range(2, len(loose)) if segment and loose[:end] in spellings]
    if stems:
        stem, rest = word.text[: stems[-1]], word.text[stems[-1] :]
        return f"unknown word `{word}`: no suffixes spell `{rest}` after `{stem}`"
    close = difflib.get_close_matches(loose, spellings, _MOST_SHOWN)
    close += [text for text in spellings if " " in text and loose in text.split() and text not in close]
    near = [str(form) for text in close for form in spellings[text]][:_MOST_SHOWN]
    return f"unknown word `{word}`" + (
        f"; did you mean {' or '.join(f'`{n}`' for n in near)}?" if near else ""
    )


def _categories(parser: Parser, nodes: list[Node]) -> tuple[Category, ...]:
    categories = dict.fromkeys(map(parser.chart.category, nodes))
    return tuple(sorted(categories, key=lambda category: len(str(category))))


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


def _wants(piece: Piece, direction: Direction, neighbour: Piece | None) -> Iterator[tuple[bool, str]]:
    """What `piece` needs on that side, and whether its neighbour nearly is that."""
    side = "right" if direction == FORWARD else "left"
    for functor in piece.categories[:_MOST_TRIED]:
        if not isinstance(functor, Functor) or functor.direction != direction:
            continue
        needs = f"`{piece.text}` ({functor}) needs {functor.argument} on its {side}"
        if neighbour is None:
            yield False, f"{needs}, and nothing is there"
            continue
        others = neighbour.categories[:_MOST_TRIED]
        if is_meta(functor) or any(match(functor.argument, other) for other in others):
            if functor.lexical and neighbour.end - neighbour.start > 1:
                yield True, f"{needs}, but a double slash takes only one word, not `{neighbour.text}`"
            continue
        for other in others:
            if clashes := _clashes(functor.argument, other):
                yield True, f"{needs}, but `{neighbour.text}` is {other}: {', '.join(clashes)}"
        yield False, f"{needs}, but `{neighbour.text}` is {' or '.join(map(str, others[:_MOST_SHOWN]))}"


def _clashes(wanted: Category, found: Category) -> list[str] | None:
    """The features and modalities that keep two categories apart; None if more than that does."""
    if isinstance(wanted, Singleton) or isinstance(found, Singleton):
        return [] if wanted == found else None
    if isinstance(wanted, Atom) and isinstance(found, Atom):
        values = dict(found.features)
        return (
            [
                f"{feature}={value} clashes with {feature}={values[feature]}"
                for feature, value in wanted.features
                if values.get(feature, value) != value
                and not is_variable(value)
                and not is_variable(values[feature])
            ]
            if wanted.name == found.name
            else None
        )
    if isinstance(wanted, Atom) or isinstance(found, Atom) or wanted.direction != found.direction:
        return None
    result, argument = _clashes(wanted.result, found.result), _clashes(wanted.argument, found.argument)
    if result is None or argument is None:
        return None
    unlike = len({wanted.modality, found.modality} - {""}) > 1
    return [*result, *[f"{wanted.slash} clashes with {found.slash}"] * unlike, *argument]


def _switches(
    parser: Parser, words: Sequence[Name], tokens: Tokens, category: Category | None
) -> Iterator[str]:
    """A switch that would let the input parse."""
    scoring = parser.grammar.scoring
    changes = [("without normal form", replace(scoring, normal_form=False))] * uses_normal_form(scoring)
    if not PRESETS["basic"] <= active_rules(scoring):
        changes.append(("with the basic rules", replace(scoring, rules=PRESETS["basic"])))
    items: tuple[Item, ...] = (
        *parser.grammar.unary_rules,
        *(entry for word in set(tokens.forms) for entry in parser.lexicon.get(word, ())),
    )
    for change, changed in changes:
        other = Parser(replace(parser.grammar, items=items, scoring=changed))
        try:
            if other.pack(words, category).forest.roots:
                yield f"it parses {change}"
                return
        except LimitError:
            return
    yield from _if_segmented(parser, words, category)
