"""The word tables behind the models that users name without learning them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ccglab_bridge.data.conventions import Conventions
from ccglab_bridge.data.rows import Row


class ReadyTable(NamedTuple):
    rows: list[Row]
    conventions: Conventions
    never_together: Sequence[tuple[str, str]]
    lemmas: Sequence[tuple[str, str]]
    principal_parts: Sequence[Row]


def _turkish() -> ReadyTable:
    from ccglab_bridge.data.turkish.dictionary import listed_roots
    from ccglab_bridge.data.turkish.morphotactics import NEVER_TOGETHER
    from ccglab_bridge.data.turkish.quirks import principal_parts
    from ccglab_bridge.data.turkish.ready_rows import ready_rows
    from ccglab_bridge.data.turkish.writing import CONVENTIONS

    return ReadyTable(list(ready_rows()), CONVENTIONS, NEVER_TOGETHER, listed_roots(), principal_parts())


READY_TABLES: dict[str, Callable[[], ReadyTable]] = {"turkish": _turkish}
