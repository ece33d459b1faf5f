"""From a table's tags to the nested functions of a logical form, and back."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ccglab_bridge.data.bundles import Bundles
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.schemes import Scheme, read_scheme
from ccglab_bridge.data.tags import CLOSE, Tags, tag_separator
from ccglab_bridge.learners.bayesian.hypotheses import WordMeaning


@dataclass(frozen=True)
class TagReader:
    """Reads tags by a scheme; with none, each tag after the first is a function, in the order written."""

    scheme: Scheme | None
    counts: Mapping[str, int]
    """The table's bundles."""
    silent: frozenset[str] = frozenset()
    """Without a scheme: the tags that most uninflected words have, which need no morpheme."""

    @classmethod
    def of(cls, rows: Sequence[Row], scheme: str | Path | None = None) -> "TagReader":
        """Under `scheme`; by default under the shipped scheme, if that reads most of `rows`."""
        counts = Counter[str](row.tags for row in rows)
        reader = cls(read_scheme(scheme), counts)
        if scheme or 2 * sum(count for tags, count in counts.items() if reader.meaning("", tags)) > len(rows):
            return reader
        bare = [row.tags.features for row in set(rows) if row.form == row.lemma]
        uses = Counter((tags[0], tag) for tags in bare for tag in tags)
        return cls(
            None, counts, frozenset(tag for first, tag in uses if 2 * uses[first, tag] > uses[first, first])
        )

    def meaning(self, lemma: str, tags: str, form: str | None = None) -> WordMeaning | None:
        if self.scheme is None:
            first, *others = _inside_out(Tags(tags)) or [""]
            functions = tuple(_name(tag) for tag in others if tag not in self.silent)
            return WordMeaning(_name(first.rpartition("=")[2]), lemma, functions)
        found = self.scheme.functions(tags, form)
        return None if isinstance(found, str) else WordMeaning(found[0].category, lemma, found[1])

    def tags(self, meaning: WordMeaning) -> str:
        """A meaning's tags, as the table spells them."""
        if self._bundles:
            return self._bundles.tags(meaning.category, meaning.functions)
        if seen := self._seen.get(meaning._replace(root="")):
            return seen
        singles = (self._singles.get(name, name) for name in (meaning.category, *meaning.functions))
        return tag_separator(self.counts).join(singles)

    @cached_property
    def _bundles(self) -> Bundles | None:
        return Bundles(self.scheme, self.counts) if self.scheme else None

    @cached_property
    def _seen(self) -> dict[WordMeaning | None, str]:
        return {
            self.meaning("", tags): tags
            for tags in sorted(self.counts, key=lambda tags: (self.counts[tags], tags))
        }

    @cached_property
    def _singles(self) -> dict[str, str]:
        bundles = [Tags(tags).features for tags in sorted(self.counts)]
        categories = {_name(tags[0].rpartition("=")[2]): tags[0] for tags in bundles}
        return {_name(tag): tag for tags in bundles for tag in tags[1:]} | categories


def _inside_out(tags: Tags) -> list[str]:
    """Nested tags apply before their head: `N;ABL(PL;PSS(1,PL))` is `N`, `PL`, `PSS(1,PL)`, `ABL`."""
    flat, heads = [], []
    for token in tags.tokens:
        if token.endswith("("):
            heads.append(token[:-1])
        else:
            flat.append(heads.pop() if token == CLOSE and heads else token)
    return flat


def _name(tag: str) -> str:
    """A tag as a name that CCGlab reads bare: `IN+ESS` is `IN_ESS`."""
    name = re.sub(r"\W+", "_", tag).strip("_")
    return name if name[:1].isalpha() else f"t{name}"
