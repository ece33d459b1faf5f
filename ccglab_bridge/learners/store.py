"""Saving models, and opening them by folder or by name."""

from pathlib import Path

from ccglab_bridge.data.ready_tables import READY_TABLES
from ccglab_bridge.learners.context.deferred import with_ready_context
from ccglab_bridge.learners.model_folder import MANIFEST, read_model, write_model
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.pretrained import ready_model


def is_model(source: str | Path) -> bool:
    """Whether `load_model` is the reader for this folder or name."""
    return (Path(source) / MANIFEST).is_file() or source in READY_TABLES


def save_model(model: Model, folder: str | Path, force: bool = False) -> None:
    """Write a model as a folder of plain files. An earlier model there stays whole until the new one is.

    Args:
        model: From `learn` or `load_model`.
        folder: New, empty, or a model with nothing else in it.
        force: Replace the model even if its files were edited. Other files in it are kept.
    """
    write_model(model, folder, force)


def load_model(source: str | Path) -> Model:
    """A saved model, of this release or an earlier one.

    Args:
        source: A folder that `save_model` wrote, or the name of a ready model, such as `turkish`.
    """
    if source in READY_TABLES and not Path(source, MANIFEST).exists():
        return with_ready_context(ready_model(str(source)), str(source))
    return read_model(Path(source))
