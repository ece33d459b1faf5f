"""What Jupyter shows for a derivation, a meaning, a parse, a grammar or a table."""

from ccglab_bridge.ccg.derivations import Derivation, Meaning, Parse
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.views.blocks import Block, blocks_html
from ccglab_bridge.views.derivations import DERIVATION_CSS
from ccglab_bridge.views.lexicons import summary
from ccglab_bridge.views.parses import ranking_figures
from ccglab_bridge.wording import counted

_ROWS = 20


def _meaning(meaning: Meaning, rank: str = "") -> list[Block]:
    return [rank + ranking_figures(meaning).capitalize(), meaning.derivation]


def _parse(parse: Parse) -> list[Block]:
    heading = f"{' '.join(word.text for word in parse.words)}: {counted(parse.derivations, 'derivation')}"
    if parse.unknown:
        heading += f"; no entry for {', '.join(word.text for word in parse.unknown)}"
    if not parse.exact:
        heading += "; these meanings are the best found, not proved the best"
    shown = enumerate(parse.meanings[:_ROWS], 1)
    return [heading, *(block for rank, meaning in shown for block in _meaning(meaning, f"{rank}. "))]


def notebook_html(value: object) -> str:
    match value:
        case Derivation() | Table():
            blocks: list[Block] = [value]
        case Meaning():
            blocks = _meaning(value)
        case Parse():
            blocks = _parse(value)
        case Grammar():
            blocks = summary(value, _ROWS)
        case _:
            raise TypeError(f"no notebook view of {type(value).__name__}")
    # The classes keep MathJax away from a word that holds `$` or `\(`.
    content = f'<div class="tex2jax_ignore mathjax_ignore">{blocks_html(blocks)}</div>'
    return f"<style>{DERIVATION_CSS}</style>{content}"
