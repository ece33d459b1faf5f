"""The model named `turkish`: learned from the treebank on first use, then kept in the user's cache."""

import logging
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

from ccglab_bridge import __version__
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import cache_folder, locked
from ccglab_bridge.learners.learn import learn
from ccglab_bridge.learners.spelled import SpelledModel
from ccglab_bridge.learners.store import READY_MODEL, load_model, save_model

logger = logging.getLogger(__name__)

_SOURCES = ("learners/lattice/*.py", "learners/ready.py", "data/treebank.py", "data/casing.py")


def turkish_model() -> SpelledModel:
    """Runs that start together wait for one of them to learn it. A damaged copy is learned again."""
    shelf = cache_folder() / "models"
    folder = shelf / f"{READY_MODEL}-{__version__}-{_recipe_checksum():08x}"
    with suppress(InputError, OSError):
        return load_model(folder)
    model = None
    try:
        with locked(shelf / ".lock"):
            with suppress(InputError):
                return load_model(folder)
            model = _learn_turkish()
            for stale in shelf.glob(f"*{READY_MODEL}-{__version__}-*"):
                shutil.rmtree(stale)
            save_model(model, folder)
            return load_model(folder)
    except OSError as error:
        logger.warning("cannot keep the model in %s (%s), so each run learns it", shelf, error.strerror)
    return model or _learn_turkish()


def _recipe_checksum() -> int:
    """Changes with the code that makes the model, which in a checkout changes without the version."""
    package = Path(__file__).parents[1]
    return zlib.crc32(b"".join(path.read_bytes() for each in _SOURCES for path in sorted(package.glob(each))))


def _learn_turkish() -> SpelledModel:
    from ccglab_bridge.data.treebank import analyser_rows

    logger.info("Learning the %s model from turkish-treebanks; this happens once.", READY_MODEL)
    return learn(analyser_rows())
