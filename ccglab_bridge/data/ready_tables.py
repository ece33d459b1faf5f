"""The word tables behind the models that users name without learning them."""

from collections.abc import Callable

from ccglab_bridge.data.conventions import Conventions
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.turkish.writing import CONVENTIONS


def _turkish() -> list[Row]:
    from ccglab_bridge.data.turkish.ready_rows import ready_rows

    return list(ready_rows())


READY_TABLES: dict[str, Callable[[], list[Row]]] = {"turkish": _turkish}
READY_CONVENTIONS: dict[str, Conventions] = {"turkish": CONVENTIONS}
