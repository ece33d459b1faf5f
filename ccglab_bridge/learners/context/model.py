"""A context model: the training text's words, the network that chooses their readings, and its files."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ccglab_bridge.data.ready_texts import READY_TEXTS
from ccglab_bridge.data.sentences.glosses import UNKNOWN
from ccglab_bridge.data.sentences.multiword import Parting
from ccglab_bridge.data.sentences.tokenizer import Tokenizer
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import replacing, write_text
from ccglab_bridge.learners.context.analysed import AnalysedWords, as_analysed
from ccglab_bridge.learners.context.batches import Batch
from ccglab_bridge.learners.context.choices import FeatureNumbers, Floats
from ccglab_bridge.learners.context.deferred import TABLES, WEIGHTS
from ccglab_bridge.learners.context.glossed import GlossedWords
from ccglab_bridge.learners.context.glossed_entries import GlossedEntry
from ccglab_bridge.learners.context.morph_chains import GlossedMorph
from ccglab_bridge.learners.context.network import Weights, probabilities
from ccglab_bridge.learners.context.plain_readings import PlainReadings
from ccglab_bridge.learners.context.tagged import TaggedWords
from ccglab_bridge.learners.context.translations import Cues
from ccglab_bridge.learners.context.word_by_word import SURE

if TYPE_CHECKING:
    from ccglab_bridge.learners.normalized import Model

_VERSION = 2
# For a new stem, the right reading may be none of the candidates.
_SURE_OF_A_GUESS = 0.95


@dataclass(frozen=True)
class TaggedLexicon:
    counts: Mapping[tuple[str, WordReading], int]
    """The tokens of each form with each reading."""
    ready: str | None = None
    """The ready model whose way of naming lemmas in running text this follows."""

    def candidates(self, model: "Model", numbers: FeatureNumbers) -> TaggedWords:
        headwords = READY_TEXTS[self.ready]().headwords if self.ready else as_analysed
        return TaggedWords(self.counts, PlainReadings(self.counts, AnalysedWords(model, headwords)), numbers)

    def to_json(self) -> dict[str, Any]:
        words = [(form, reading.lemma, reading.tags, count) for (form, reading), count in self.counts.items()]
        return {"tagged": words, "ready": self.ready}


@dataclass(frozen=True)
class GlossedLexicon:
    entries: Sequence[GlossedEntry]
    cues: Cues

    def candidates(self, model: "Model", numbers: FeatureNumbers) -> GlossedWords:
        return GlossedWords(self.entries, self.cues, numbers)

    def to_json(self) -> dict[str, Any]:
        return {"glossed": self.entries, "cues": asdict(self.cues)}


def _lexicon(saved: Mapping[str, Any]) -> TaggedLexicon | GlossedLexicon:
    if "tagged" in saved:
        counts = {(form, WordReading(lemma, tags)): count for form, lemma, tags, count in saved["tagged"]}
        return TaggedLexicon(counts, saved["ready"])
    entries = [
        GlossedEntry(form, WordReading(*reading), tuple(GlossedMorph(*morph) for morph in chain), tokens)
        for form, reading, chain, tokens in saved["glossed"]
    ]
    return GlossedLexicon(entries, Cues(**saved["cues"]))


@dataclass(frozen=True)
class ContextModel:
    word_model: "Model"
    lexicon: TaggedLexicon | GlossedLexicon
    tokenizer: Tokenizer
    features: Sequence[str]
    weights: Weights
    """As they are saved, in half precision."""

    @property
    def glosses(self) -> bool:
        """Whether it learned from glossed text."""
        return isinstance(self.lexicon, GlossedLexicon)

    def annotated(self, sentences: Sequence[Sentence]) -> Iterator[TextWord]:
        """Every word of the sentences, with its reading."""
        by_sentence = self._candidates.choices(sentences)
        batch = Batch(by_sentence)
        chances = probabilities(self._weights, batch)
        best = batch.best(chances)
        words = [word for sentence in sentences for word in sentence.words]
        chosen = list(zip(chain.from_iterable(by_sentence), (best - batch.starts).tolist(), strict=True))
        readings = self._candidates.finished(words, [choice.readings[at] for choice, at in chosen])
        for word, reading, (choice, at), chance in zip(
            words, readings, chosen, chances[best].tolist(), strict=True
        ):
            unsure = chance < (_SURE_OF_A_GUESS if choice.guesses[at] else SURE) or UNKNOWN in reading.gloss
            yield TextWord(word.form, reading, word.space_after, chance, unsure)

    def looked_up(self, form: str) -> WordReading | None:
        """The form's commonest reading in the training text."""
        return self._candidates.looked_up(form)

    @cached_property
    def _candidates(self) -> TaggedWords | GlossedWords:
        return self.lexicon.candidates(self.word_model, FeatureNumbers(self.features))

    @cached_property
    def _weights(self) -> Weights:
        return {name: values.astype(np.float32) for name, values in self.weights.items()}

    def save(self, folder: Path) -> None:
        tables = {"version": _VERSION, "tokenizer": asdict(self.tokenizer), "features": self.features}
        tables |= self.lexicon.to_json()
        write_text(folder / TABLES, json.dumps(tables, ensure_ascii=False) + "\n")
        arrays: dict[str, Any] = self.weights
        with replacing(folder / WEIGHTS) as scratch:
            np.savez(scratch, **arrays)

    @classmethod
    def load(cls, folder: Path, word_model: "Model") -> "ContextModel":
        return cls.from_bytes((folder / TABLES).read_bytes(), (folder / WEIGHTS).read_bytes(), word_model)

    @classmethod
    def from_bytes(cls, json_file: bytes, npz_file: bytes, word_model: "Model") -> "ContextModel":
        tables = json.loads(json_file)
        if tables.get("version", 1) > _VERSION:
            raise InputError("a later release saved this model's context; upgrade ccglab-bridge")
        partings = {ending: Parting(*each) for ending, each in tables["tokenizer"]["partings"].items()}
        tokenizer = Tokenizer(tables["tokenizer"]["cuts"], partings)
        with np.load(io.BytesIO(npz_file), allow_pickle=False) as arrays:
            weights = dict(arrays)
        if "tagged" in tables and "version" not in tables:
            weights["evidence"] = _from_version_1(weights["evidence"])
        return cls(word_model, _lexicon(tables), tokenizer, tables["features"], weights)


def _from_version_1(evidence: Floats) -> Floats:
    """It weighed whether the word model's reading is a guess, and lacked the last three measures."""
    guess_row = 18
    return np.pad(np.delete(evidence, guess_row, axis=0), ((0, 3), (0, 0)))
