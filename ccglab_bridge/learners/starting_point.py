"""What `learn --lexicon` starts from: a model's own words, a grammar's entries, or both."""

from pathlib import Path
from typing import NamedTuple

from ccglab_bridge.ccg.categories import Atom
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.ccg.terms import Const
from ccglab_bridge.learners.model_folder import GRAMMAR, MANIFEST, has_edited_grammar, read_model
from ccglab_bridge.learners.normalized import Model


class StartingPoint(NamedTuple):
    model: Model | None = None
    grammar: Grammar | None = None

    def roots(self) -> list[tuple[str, str]]:
        """The grammar's lemmas, each with its category."""
        return [
            (entry.lf.name.text, entry.category.name.text)
            for entry in (self.grammar.entries if self.grammar else ())
            if isinstance(entry.lf, Const) and isinstance(entry.category, Atom)
        ]


def starting_point(lexicon: Model | Grammar | str | Path | None, method: str | None) -> StartingPoint:
    """A model of this `method` is taken whole; of any other, only its grammar."""
    if lexicon is None or isinstance(lexicon, Grammar):
        return StartingPoint(None, lexicon)
    if isinstance(lexicon, Model):
        return StartingPoint(lexicon) if lexicon.method == method else StartingPoint(None, lexicon.grammar)
    from ccglab_bridge.formats.ccglab_files import read_grammar

    folder = Path(lexicon)
    if not (folder / MANIFEST).is_file():
        return StartingPoint(None, read_grammar(folder / GRAMMAR if folder.is_dir() else folder))
    model = read_model(folder, allow_edited_grammar=True) if method else None
    if model and model.method == method:
        return StartingPoint(model, read_grammar(folder / GRAMMAR) if has_edited_grammar(folder) else None)
    return StartingPoint(None, read_grammar(folder / GRAMMAR))
