"""What each column holds, as a header or `--columns` names it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ccglab_bridge.data.tables.cells import Line, is_bundle, like_tags
from ccglab_bridge.data.tags import Tags, tag_separator, tidy_tags

MOST_TITLE_LINES = 10
_HEADINGS = {
    "lemma": "lemma|lemmas|lemmata|lexeme|root|stem|base|baseform|headword|citationform|kök|gövde",
    "form": "(target|surface|inflected|word)?(form|word)s?|surface|inflected|inflection|target|token"
    "|biçim|kelime|sözcük",
    "tags": "(morph|morphological|target|unimorph)?(tags?|features?|feats|msd)|analysis|labels?|bundle"
    "|etiket|etiketler",
    "pos": "u?pos|postag|partofspeech|wordclass",
    "feature": "case|number|person|gender|tense|aspect|mood|voice|polarity|possessor|definiteness|degree",
    "segments": "segments?|segmentation|segmented|morphs|morphemes|ekler",
    "aside": "id|no|nr|index|count|freq|frequency|notes?|comments?|source|speaker|date"
    "|translation|meaning|english",
}
_HEADING = re.compile("|".join(f"(?P<{role}>{names})" for role, names in _HEADINGS.items()))


@lru_cache(1 << 10)
def heading(cell: str) -> str | None:
    """The role that a column's name gives it: a key of `_HEADINGS`."""
    match = _HEADING.fullmatch(re.sub(r"[\W_]", "", cell.lower()))
    return match.lastgroup if match else None


def is_header(cells: Sequence[str]) -> bool:
    """Whether a line names a column of words, and either a column of another role or a paradigm's cells."""
    if len(cells) < 2 or not {"lemma", "form"} & (roles := set(map(heading, cells)) - {None}):
        return False
    if any(map(is_bundle, cells)):
        return heading(cells[0]) == "lemma" and len(cells) > 2 and all(map(like_tags, cells[1:]))
    return len(roles) > 1


@dataclass(frozen=True)
class Layout:
    """The name and role of each column. In a wide paradigm, the role `cell` holds forms of the tags named."""

    names: tuple[str, ...]
    roles: tuple[str | None, ...]

    @classmethod
    def named(cls, names: str | Sequence[str]) -> "Layout":
        """From a header's cells, or from `--columns`, such as `form,lemma,-,tags` or `lemma,N;SG,N;PL`."""
        names = tuple(map(str.strip, names.split(",") if isinstance(names, str) else names))
        roles = tuple(map(heading, names))
        if "lemma" in roles and {"form", "tags"}.isdisjoint(roles):
            roles = tuple(
                role or ("cell" if like_tags(name) else None) for name, role in zip(names, roles, strict=True)
            )
        return cls(names, roles)

    def columns(self, *roles: str | None) -> list[int]:
        return [column for role in roles for column, own in enumerate(self.roles) if own == role]

    @cached_property
    def sources(self) -> dict[str, list[int]]:
        """The columns that each field of a row is read from."""
        fields = {role: self.columns(role) for role in ("lemma", "form", "segments")}
        return fields | {"tags": self.columns("pos") + sorted(self.columns("tags", "feature"))}

    def with_tags_in(self, candidates: Sequence[int]) -> "Layout":
        """One column with a name of its own, such as `Merkmale`, is the tags if nothing else can be."""
        if "tags" in self.roles or len(candidates) != 1:
            return self
        return self.with_role(candidates[0], "tags")

    def with_role(self, column: int, role: str) -> "Layout":
        return Layout(self.names, (*self.roles[:column], role, *self.roles[column + 1 :]))

    def fault(self, needed: Sequence[str]) -> str | None:
        """Why these names do not settle the fields `needed`."""
        for field in ("lemma", "form", "segments"):
            if len(found := self.sources[field]) > 1:
                both = " and ".join(repr(self.names[column]) for column in found)
                return f"both {both} could be the {field} column, so rename one"
        missing = [field for field in needed if not self.sources[field] and "cell" not in self.roles]
        return f"no column of {', '.join(map(repr, self.names))} is named {missing[0]}" if missing else None

    def field(self, line: Line, name: str) -> str:
        """A line's `lemma`, `form`, `segments` or `tags`; tags are gathered from all their columns."""
        columns = self.sources[name]
        if len(columns) < 2:
            return line.cell(columns[0]) if columns else ""
        cells = [tidy_tags(cell) for column in columns if (cell := line.cell(column)).strip("-_")]
        bundled = {tag for cell in cells if is_bundle(cell) for tag in Tags(cell).parts}
        separator = tag_separator(
            [cell for cell in cells if is_bundle(cell)] or ["|" * ("=" in "".join(cells))]
        )
        return separator.join(cell for cell in cells if cell not in bundled)

    def label(self, column: int) -> str:
        name = "".join(self.names[column : column + 1]).strip("-")
        return f"column {column + 1}" + f" ({name})" * bool(name)

    def __str__(self) -> str:
        """As `--columns` would say it."""
        said = {None: "-", "aside": "-", "feature": "tags"}
        roles = (said.get(role, role or "") for role in self.roles)
        return ",".join(
            name if role == "cell" else role for name, role in zip(self.names, roles, strict=True)
        )
