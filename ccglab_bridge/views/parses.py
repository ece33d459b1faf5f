"""The parses of one input, as text, JSON and LaTeX."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.derivations import Derivation, Meaning, Parse
from ccglab_bridge.ccg.failure import Failure
from ccglab_bridge.ccg.listing import ChartRow
from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.views.charts import chart_json, chart_latex, chart_text
from ccglab_bridge.views.derivations import derivation_json, derivation_latex, derivation_text
from ccglab_bridge.views.latex import latex_escape
from ccglab_bridge.views.terminal import paragraph
from ccglab_bridge.wording import counted

_CATEGORIES_SHOWN = 4


@dataclass(frozen=True, slots=True)
class ParseView:
    """What to show of one input. Each format comes piece by piece, as `listed` may be endless."""

    parse: Parse
    failure: Failure | None = None
    listed: Iterable[Derivation] | None = None
    """Derivations to draw instead of each meaning's best."""
    chart: Sequence[ChartRow] | None = None
    with_lf: bool = True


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


def ranking_figures(meaning: Meaning) -> str:
    """Only what ranks is shown: under CCGlab's scoring, a less probable meaning can come first."""
    probability = f"probability {meaning.probability:.4g}, " * (meaning.estimator == "likelihood")
    return f"{probability}score {meaning.score:.6g}, {counted(meaning.derivations, 'derivation')}"


def _sign(category: Category, lf: Term, with_lf: bool) -> str:
    return f"{category} : {lf_text(lf)}" if with_lf else str(category)


def _listed(view: ParseView) -> Iterator[tuple[str, Derivation]]:
    for number, each in enumerate(view.listed or (), 1):
        yield f"Derivation {number:,} of {view.parse.derivations:,}", each


def failure_lines(failure: Failure | None) -> list[str]:
    if failure is None:
        return []
    lines = list(failure.reasons) + ["largest constituents:"] * (len(failure.pieces) > 1)
    for piece in failure.pieces if len(failure.pieces) > 1 else ():
        more = len(piece.categories) - _CATEGORIES_SHOWN
        shown = ", ".join(map(str, piece.categories[:_CATEGORIES_SHOWN]))
        lines.append(f"[{piece.text}] {shown}" + (f" and {more} more" if more > 0 else ""))
    return lines


def parse_text(view: ParseView, width: int | None = None) -> Iterator[str]:
    """Paragraphs."""
    reasons = [paragraph(line, width, "  ") for line in failure_lines(view.failure)]
    yield "\n".join([paragraph(_headline(view.parse), width), *reasons])
    for rank, meaning in enumerate(view.parse.meanings, 1):
        title = f"{rank}. {_sign(meaning.category, meaning.lf, view.with_lf)}"
        yield paragraph(title, width) + "\n" + paragraph(ranking_figures(meaning), width, "   ")
        if view.listed is None:
            yield derivation_text(meaning.derivation, width, view.with_lf)
    if view.chart is not None:
        yield chart_text(view.chart, width)
    for title, derivation in _listed(view):
        yield f"{title}\n\n{derivation_text(derivation, width, view.with_lf)}"


def parse_latex(view: ParseView) -> Iterator[str]:
    """Paragraphs of a document."""
    yield rf"\noindent\textbf{{{latex_escape(_headline(view.parse))}}}"
    yield from map(latex_escape, failure_lines(view.failure))
    for rank, meaning in enumerate(view.parse.meanings, 1):
        title = f"{rank}. {_sign(meaning.category, meaning.lf, view.with_lf)}; {ranking_figures(meaning)}"
        yield rf"{{\raggedright {latex_escape(title)}\par}}"
        if view.listed is None:
            yield derivation_latex(meaning.derivation, view.with_lf)
    if view.chart is not None:
        yield chart_latex(view.chart)
    for title, derivation in _listed(view):
        yield f"{title}\\par\\nopagebreak\n{derivation_latex(derivation, view.with_lf)}"


def parse_json(text: str, view: ParseView, trees: bool = False, tokens: bool = False) -> Iterator[str]:
    """Pieces of one line."""
    line = json.dumps(_summary_json(text, view, trees, tokens), ensure_ascii=False)
    if view.listed is None:
        yield line
        return
    yield line.removesuffix("}") + ', "trees": ['
    for number, derivation in enumerate(view.listed):
        yield ", " * (number > 0) + json.dumps(derivation_json(derivation, view.with_lf), ensure_ascii=False)
    yield "]}"


def _summary_json(text: str, view: ParseView, trees: bool, tokens: bool) -> dict[str, object]:
    parse, failure = view.parse, view.failure
    results = [
        {
            "category": str(meaning.category),
            **({"lf": str(meaning.lf)} if view.with_lf else {}),
            "derivations": meaning.derivations,
            "probability": meaning.probability,
            "score": meaning.score,
            **({"tokens": list(map(str, meaning.tokens))} if tokens else {}),
            **({"tree": derivation_json(meaning.derivation, view.with_lf)} if trees else {}),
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
    if view.chart is not None:
        value["chart"] = list(map(chart_json, view.chart))
    return value
