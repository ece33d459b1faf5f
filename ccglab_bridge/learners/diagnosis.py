"""Why a model has no analysis of a word or no form of a lemma, read off its lexicon."""

from collections.abc import Sequence

from ccglab_bridge.ccg import failure
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.terms import Const


class MissExplainer:
    def __init__(self, grammar: Grammar) -> None:
        self._parser = Parser(grammar)
        self._forms = {form.text.strip("-"): form for form in self._parser.lexicon}

    def explain(self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None) -> str:
        """The letters that no entry covers, or else why the entries that cover them do not combine."""
        pieces = segments or self._cover(word)
        if missing := [piece for piece in pieces if piece not in self._forms]:
            return "no entry covers " + " or ".join(f"`{piece}`" for piece in missing)
        tokens = [self._forms[piece] for piece in pieces]
        if not self._parser.parse(tokens, best=1).meanings:
            return failure.explain(self._parser, tokens).reasons[-1]
        return f"{' + '.join(pieces)} is not a " + (f"form of `{lemma}`" if lemma else "whole word")

    def explain_form(self, lemma: str, tags: str) -> str:
        if Const(literal(lemma)) in (entry.lf for entry in self._parser.grammar.entries):
            return f"no entries combine to give {lemma!r} the tags {tags}"
        return f"the lexicon has no root for {lemma!r}"

    def _cover(self, word: str) -> list[str]:
        """The fewest entries that reach furthest into `word`, then whatever is left."""
        covers: dict[int, list[str]] = {0: []}
        for end in range(1, len(word) + 1):
            ways = [
                [*cover, word[start:end]] for start, cover in covers.items() if word[start:end] in self._forms
            ]
            if ways:
                covers[end] = min(ways, key=len)
        reach = max(covers)
        return covers[reach] + ([word[reach:]] if reach < len(word) else [])
