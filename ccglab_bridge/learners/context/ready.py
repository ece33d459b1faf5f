"""A ready model's context model: learned when a text first needs it, then kept in the user's cache."""

import logging
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

from ccglab_bridge.data.ready_texts import READY_TEXTS
from ccglab_bridge.data.sentences.tokenizer import Tokenizer, learn_cuts
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.context.learn import learn_context
from ccglab_bridge.learners.context.model import ContextModel
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.ready_cache import cached_folder, learned_once

logger = logging.getLogger(__name__)

_DAMAGE = (InputError, OSError, EOFError, KeyError, TypeError, ValueError, BadZipFile)


def ready_context(model: Model, name: str) -> ContextModel:
    folder = cached_folder(f"context-{name}")

    def keep(context: ContextModel) -> ContextModel:
        context.save(folder)
        return context

    def read(kept: Path) -> ContextModel:
        return ContextModel.load(kept, model)

    return learned_once(folder, ".context.lock", read, partial(_learned, model, name), keep, _DAMAGE)


def _learned(model: Model, name: str) -> ContextModel:
    logger.info("Learning to read %s in context; this happens once.", name)
    text = READY_TEXTS[name]()
    sentences = text.sentences()
    # Plain text keeps its words whole, though the sentences show some split.
    tokenizer = Tokenizer(learn_cuts(sentences)).with_abbreviations(text.abbreviations).for_edited_text()
    return learn_context(model, sentences, tokenizer, name)
