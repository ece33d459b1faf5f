"""A ready model's context model: learned when a text first needs it, then kept in the user's cache."""

import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

from ccglab_bridge.data.ready_texts import READY_TEXTS
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import locked
from ccglab_bridge.learners.context.learn import learn_context
from ccglab_bridge.learners.context.model import ContextModel
from ccglab_bridge.learners.normalized import Model

logger = logging.getLogger(__name__)

_DAMAGE = (InputError, OSError, EOFError, KeyError, TypeError, ValueError, BadZipFile)


def ready_context(model: Model, name: str, folder: Path) -> ContextModel:
    """Runs that start together wait for one of them to learn it. A damaged copy is learned again."""
    with suppress(*_DAMAGE):
        return ContextModel.load(folder, model)
    context = None
    try:
        with locked(folder.parent / ".context.lock"):
            with suppress(*_DAMAGE):
                return ContextModel.load(folder, model)
            context = _learned(model, name)
            context.save(folder)
    except OSError as error:
        logger.warning("cannot keep the model in %s (%s), so each run learns it", folder, error.strerror)
    return context or _learned(model, name)


def _learned(model: Model, name: str) -> ContextModel:
    logger.info("Learning to read %s in context; this happens once.", name)
    text = READY_TEXTS[name]()
    context = learn_context(model, text.sentences(), name)
    return replace(context, tokenizer=context.tokenizer.with_abbreviations(text.abbreviations))
