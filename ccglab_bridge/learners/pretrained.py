"""Ready models: each is learned from its table on first use, then kept in the user's cache."""

import logging
import shutil
from dataclasses import replace
from functools import partial

from ccglab_bridge import __version__
from ccglab_bridge.data.ready_tables import READY_TABLES
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.learn import learn
from ccglab_bridge.learners.model_folder import read_model, write_model
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.ready_cache import cached_folder, learned_once

logger = logging.getLogger(__name__)


def ready_model(name: str) -> Model:
    folder = cached_folder(name)

    def keep(model: Model) -> Model:
        # The context model's folder matches too, so the two are cleared away together.
        for stale in folder.parent.glob(f"*{name}-{__version__}-*"):
            shutil.rmtree(stale)
        write_model(model, folder)
        return read_model(folder)

    return learned_once(folder, ".lock", read_model, partial(_learned, name), keep, (InputError,))


def _learned(name: str) -> Model:
    from ccglab_bridge.jit.aside import compiling_aside
    from ccglab_bridge.learners.lattice.learn import KERNELS
    from ccglab_bridge.learners.lattice.settings import FOR_TEXT

    logger.info("Learning the %s model; this happens once.", name)
    with compiling_aside(*KERNELS):
        rows, conventions, never_together, lemmas, parts = READY_TABLES[name]()
        settings = replace(FOR_TEXT, never_together=never_together, print_listed=False)
        return learn(rows, lemmas=lemmas, principal_parts=parts, settings=settings).with_conventions(
            conventions
        )
