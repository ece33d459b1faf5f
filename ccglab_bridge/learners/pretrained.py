"""Ready models: each is learned from its table on first use, then kept in the user's cache."""

import logging
import shutil
from contextlib import suppress

from ccglab_bridge import __version__
from ccglab_bridge.data.ready_tables import READY_CONVENTIONS, READY_TABLES
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import cache_folder, code_checksum, locked
from ccglab_bridge.learners.learn import learn
from ccglab_bridge.learners.model_folder import read_model, write_model
from ccglab_bridge.learners.normalized import Model

logger = logging.getLogger(__name__)


def ready_model(name: str) -> Model:
    """Runs that start together wait for one of them to learn it. A damaged copy is learned again."""
    shelf = cache_folder() / "models"
    folder = shelf / f"{name}-{__version__}-{code_checksum()[:8]}"
    with suppress(InputError, OSError):
        return read_model(folder)
    model = None
    try:
        with locked(shelf / ".lock"):
            with suppress(InputError):
                return read_model(folder)
            model = _learned(name)
            for stale in shelf.glob(f"*{name}-{__version__}-*"):
                shutil.rmtree(stale)
            write_model(model, folder)
            return read_model(folder)
    except OSError as error:
        logger.warning("cannot keep the model in %s (%s), so each run learns it", shelf, error.strerror)
    return model or _learned(name)


def _learned(name: str) -> Model:
    logger.info("Learning the %s model; this happens once.", name)
    return learn(READY_TABLES[name]()).with_conventions(READY_CONVENTIONS[name])
