"""A word's analyses as text, JSON and LaTeX. `reason` says why there are none."""

from collections.abc import Sequence

from msgspec import json

from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.learners.model import Analysis
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.views.abbreviate import abridged_derivation
from ccglab_bridge.views.derivations import derivation_latex
from ccglab_bridge.views.latex import latex_escape
from ccglab_bridge.views.terminal import printable
from ccglab_bridge.views.word_drawings import WordDrawings


def analyses_json(model: Model, word: str, analyses: Sequence[Analysis], reason: str | None = None) -> str:
    """One line."""
    shown = [
        {
            "lemma": each.lemma,
            "segments": each.segments,
            "tags": str(each.tags),
            "lf": each.wrapping.text_around(each.core),
            "probability": each.probability,
            "guess": each.guess,
            "new_lemma": not model.knows(each.lemma),
        }
        for each in analyses
    ]
    line = {"word": word, "analyses": shown} | ({"reason": reason} if reason else {})
    return json.format(json.encode(line), indent=0).decode()


def analyses_text(
    model: Model, word: str, analyses: Sequence[Analysis], reason: str | None, drawings: WordDrawings
) -> str:
    """The ranked analyses, then the derivation of the best."""
    if not analyses:
        return printable(f"{word}: no analysis: {reason}")
    lines = [printable(word)]
    for rank, each in enumerate(analyses, 1):
        lines += [printable(f"{rank}. {_summary(model, each)}"), printable(f"   {lf_text(each.lf)}")]
    if drawing := drawings.text(analyses[0]):
        lines += ["", drawing]
    return "\n".join(lines)


def analyses_latex(model: Model, word: str, analyses: Sequence[Analysis], reason: str | None = None) -> str:
    """Each analysis with its derivation."""
    parts = [] if analyses else [latex_escape(f"{word}: no analysis: {reason}")]
    for rank, each in enumerate(analyses, 1):
        parts.append(latex_escape(f"{word} ({rank}): {_summary(model, each)}"))
        if derivation := model.derive(each):
            parts.append(derivation_latex(abridged_derivation(derivation)))
    return "\n\n".join(parts)


def _summary(model: Model, analysis: Analysis) -> str:
    lemma = analysis.lemma if model.knows(analysis.lemma) else f"{analysis.lemma} (new lemma)"
    lemma += " (guess)" * (analysis.guess and model.knows(analysis.lemma))
    return f"{'-'.join(analysis.segments)}  {lemma}  {analysis.tags}  p={analysis.probability:.3f}"
