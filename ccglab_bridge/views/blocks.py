"""A view is a list of blocks: sentences, tables and derivations. This renders one in each format."""

from collections.abc import Sequence
from html import escape
from typing import TypeAlias

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.views.derivations import derivation_html, derivation_latex, derivation_text
from ccglab_bridge.views.latex import latex_document, latex_escape
from ccglab_bridge.views.tables import table_html, table_latex, table_text
from ccglab_bridge.views.terminal import paragraph

Block: TypeAlias = str | Table | Derivation


def left_out(total: int, limit: int | None) -> str:
    """The note under a table that shows only its first `limit` rows."""
    return f"{total - limit:,} more not shown." if limit is not None and total > limit else ""


def blocks_text(blocks: Sequence[Block], width: int | None = None) -> str:
    def show(block: Block) -> str:
        if isinstance(block, str):
            return paragraph(block, width)
        return table_text(block, width) if isinstance(block, Table) else derivation_text(block, width)

    return "\n\n".join(map(show, blocks))


def blocks_latex(blocks: Sequence[Block]) -> str:
    """A whole document."""

    def show(block: Block) -> str:
        if isinstance(block, str):
            return latex_escape(block)
        return table_latex(block) if isinstance(block, Table) else derivation_latex(block)

    return latex_document(map(show, blocks))


def blocks_html(blocks: Sequence[Block]) -> str:
    def show(block: Block) -> str:
        if isinstance(block, str):
            return f"<p>{escape(block)}</p>"
        html = table_html(block) if isinstance(block, Table) else derivation_html(block)
        return f'<div style="overflow-x:auto">{html}</div>'

    return "".join(map(show, blocks))
