"""The parses of one input, as text, JSON and LaTeX."""

from ccglab_bridge import limits
from ccglab_bridge.ccg.derivations import Meaning, Parse
from ccglab_bridge.ccg.failure import Failure
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.views.blocks import counted
from ccglab_bridge.views.derivations import derivation_json, derivation_latex, derivation_text
from ccglab_bridge.views.latex import latex_escape
from ccglab_bridge.views.terminal import paragraph

_CATEGORIES_SHOWN = 4


def _headline(parse: Parse) -> str:
    words = " ".join(str(word)[: limits.WORD_LETTERS] for word in parse.words)
    skipped = f"; skipped {', '.join(parse.skipped)}" * bool(parse.skipped)
    if not parse.derivations:
        return f"{words}: no parse{skipped}"
    rest = parse.derivations - sum(meaning.derivations for meaning in parse.meanings)
    notes = [f"{rest:,} of them for meanings not shown"] * (rest > 0)
    notes += ["these meanings are not proved to be the best"] * (not parse.exact)
    notes += [f"guessed {', '.join(map(str, parse.unknown))}"] * bool(parse.unknown)
    return f"{words}: " + "; ".join([counted(parse.derivations, "derivation"), *notes]) + skipped


def _meaning_lines(rank: int, meaning: Meaning) -> list[str]:
    return [
        f"{rank}. {meaning.category} : {lf_text(meaning.lf)}",
        f"probability {meaning.probability:.4g}, score {meaning.score:.6g}, "
        + counted(meaning.derivations, "derivation"),
    ]


def _failure_lines(failure: Failure | None) -> list[str]:
    if failure is None:
        return []
    lines = list(failure.reasons) + ["largest constituents:"] * (len(failure.pieces) > 1)
    for piece in failure.pieces if len(failure.pieces) > 1 else ():
        more = len(piece.categories) - _CATEGORIES_SHOWN
        categories = ", ".join(map(str, piece.categories[:_CATEGORIES_SHOWN])) + f" and {more} more" * (
            more > 0
        )
        lines.append(f"[{piece.text}] {categories}")
    return lines


def parse_text(parse: Parse, failure: Failure | None = None, width: int | None = None) -> str:
    lines = [paragraph(_headline(parse), width)]
    lines += [paragraph(line, width, "  ") for line in _failure_lines(failure)]
    for rank, meaning in enumerate(parse.meanings, 1):
        title, figures = _meaning_lines(rank, meaning)
        lines += ["", paragraph(title, width), paragraph(figures, width, "   ")]
        lines += ["", derivation_text(meaning.derivation, width)]
    return "\n".join(lines)


def parse_latex(parse: Parse, failure: Failure | None = None) -> str:
    """Paragraphs for `latex_document`."""
    parts = [rf"\noindent\textbf{{{latex_escape(_headline(parse))}}}"]
    parts += map(latex_escape, _failure_lines(failure))
    for rank, meaning in enumerate(parse.meanings, 1):
        parts.append(r"\medskip\noindent{}" + latex_escape("; ".join(_meaning_lines(rank, meaning))))
        parts.append(derivation_latex(meaning.derivation))
    return "\n\n".join(parts)


def parse_json(
    text: str, parse: Parse, failure: Failure | None = None, trees: bool = False, tokens: bool = False
) -> dict[str, object]:
    results = [
        {
            "category": str(meaning.category),
            "lf": str(meaning.lf),
            "derivations": meaning.derivations,
            "probability": meaning.probability,
            "score": meaning.score,
            **({"tokens": list(map(str, meaning.tokens))} if tokens else {}),
            **({"tree": derivation_json(meaning.derivation)} if trees else {}),
        }
        for meaning in parse.meanings
    ]
    value: dict[str, object] = {
        "input": text,
        "derivations": parse.derivations,
        "results": results,
        "exact": parse.exact,
    }
    if parse.skipped:
        value["skipped"] = list(parse.skipped)
    if parse.refusal:
        value["error"] = parse.refusal
    if parse.unknown:
        value["unknown"] = list(map(str, parse.unknown))
    if failure:
        value["reasons"] = failure.reasons
        value["constituents"] = [
            {
                "start": piece.start,
                "end": piece.end,
                "text": piece.text,
                "categories": list(map(str, piece.categories)),
            }
            for piece in failure.pieces
        ]
    return value
