"""The hook through which notebooks draw `ccg` values and tables. The package's `__init__` sets it."""

from collections.abc import Callable

render_html: Callable[[object], str] | None = None


class Displayed:
    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return render_html(self) if render_html else None
