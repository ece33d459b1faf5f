"""Giving a model its context model without loading that, since only `annotate` needs it."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ccglab_bridge.learners.normalized import Model

if TYPE_CHECKING:
    from ccglab_bridge.learners.context.model import ContextModel

TABLES, WEIGHTS = "context.json", "context.npz"


def with_saved_context(model: Model, folder: Path, files: Collection[str]) -> Model:
    """`model`, which was saved as these files of `folder`."""
    if TABLES not in files:
        return model
    # Read now, while they are the ones that the manifest vouches for.
    tables, weights = (folder / TABLES).read_bytes(), (folder / WEIGHTS).read_bytes()

    @cache
    def context() -> "ContextModel":
        from ccglab_bridge.learners.context.model import ContextModel

        return ContextModel.from_bytes(tables, weights, model)

    return replace(model, context=context)


def with_ready_context(model: Model, name: str) -> Model:
    @cache
    def context() -> "ContextModel":
        from ccglab_bridge.learners.context.ready import ready_context

        return ready_context(model, name)

    return replace(model, context=context)
