"""The supervision that every learner takes."""

from dataclasses import dataclass, field

from ccglab_bridge.data.tags import Tags


@dataclass(frozen=True, slots=True, init=False)
class Row:
    """One word with its analysis. Text is NFC.

    Args:
        lemma: The word's dictionary form.
        tags: As the table spells them: `N;PL;DAT`, `pos=N,case=DAT,num=PL` or `NOUN|Case=Dat|Number=Plur`.
        form: The word as written.
        segments: Its morphs, if they are known.
        line: Where a file has it, for messages.
    """

    lemma: str
    tags: Tags
    form: str
    segments: tuple[str, ...] | None
    line: int | None = field(compare=False)

    def __init__(
        self,
        lemma: str,
        tags: str,
        form: str,
        segments: tuple[str, ...] | None = None,
        line: int | None = None,
    ) -> None:
        assign = object.__setattr__
        assign(self, "lemma", lemma)
        assign(self, "tags", Tags(tags))
        assign(self, "form", form)
        assign(self, "segments", segments)
        assign(self, "line", line)
