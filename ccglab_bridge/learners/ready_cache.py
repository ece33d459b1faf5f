"""The user's cache of what is learned on first use: ready models, and their context models."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ccglab_bridge import __version__
from ccglab_bridge.files import cache_folder, code_checksum, locked

logger = logging.getLogger(__name__)

Learned = TypeVar("Learned")


def cached_folder(name: str) -> Path:
    return cache_folder() / "models" / f"{name}-{__version__}-{code_checksum()[:8]}"


def learned_once(
    folder: Path,
    lock: str,
    read: Callable[[Path], Learned],
    learn: Callable[[], Learned],
    keep: Callable[[Learned], Learned],
    damage: tuple[type[Exception], ...],
) -> Learned:
    """Runs that start together wait for one of them to learn it. A damaged copy is learned again.

    `keep` saves it in `folder` and returns the copy to use. `damage` is what `read` raises for a bad one.
    """
    with suppress(OSError, *damage):
        return read(folder)
    learned = None
    try:
        with locked(folder.parent / lock):
            with suppress(*damage):
                return read(folder)
            learned = learn()
            return keep(learned)
    except OSError as error:
        logger.warning(
            "cannot keep the model in %s (%s), so each run learns it", folder.parent, error.strerror
        )
    return learned or learn()
