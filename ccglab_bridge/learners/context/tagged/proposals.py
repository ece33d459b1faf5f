"""What the word model proposes for a word, with plain lemmas in lower case, as the network ranks them.

Few proposals are chosen, so most are taken as the search leaves them, and glossed only then.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import TYPE_CHECKING, cast

from msgspec import Struct

from ccglab_bridge import limits
from ccglab_bridge.data.ready_texts import Headwords
from ccglab_bridge.data.sentences.universal import PARTS_OF_SPEECH
from ccglab_bridge.learners.context.affixes import Affixes, affixes_of
from ccglab_bridge.learners.context.analysed import BEST, AnalysedWords
from ccglab_bridge.learners.context.tagged.lemma_spelling import unmarked
from ccglab_bridge.learners.lattice.analyze import WeighedReading
from ccglab_bridge.learners.lattice.model import LatticeModel
from ccglab_bridge.learners.model import Analysis

if TYPE_CHECKING:
    from ccglab_bridge.learners.normalized import Model


class ProposedReading(Struct, gc=False):
    lemma: str
    tags: str
    probability: float
    is_guess: bool
    is_derived: bool
    """Whether the word model takes the lemma back to a root."""
    source: Analysis | WeighedReading


class WordModel(AnalysedWords):
    def __init__(self, model: "Model", headwords: Headwords | None = None) -> None:
        super().__init__(model, headwords)
        self._spelling, self._lattice = model.spelling, cast(LatticeModel, model.learned)

    def lower(self, text: str) -> str:
        """Lower case as the model has it, with one kind of apostrophe."""
        if text.islower() and text.isalpha():
            return text
        return self._spelling.lower(text).replace("’", "'")

    def plain_lemma(self, form: str, lemma: str) -> str:
        return self.lower(lemma if lemma.isalpha() else unmarked(lemma or form, form))

    @property
    def has_dictionary(self) -> bool:
        """Then it knows lemmas that a treebank's endings cannot point to."""
        return bool(self._lattice.listed)

    def have_been_met(self, lowers: Sequence[str]) -> list[bool]:
        return list(map(self._model.forms.__contains__, lowers))

    def expect(self, forms: Sequence[str]) -> None:
        """Start on their proposals in another thread."""
        self._model.expect(filter(self._is_read_as_typed, forms))
        normal = map(self._spelling.normal, filterfalse(self._is_read_as_typed, forms))
        self._lattice.expect([(each, "") for each in normal if 0 < len(each) <= limits.WORD_LETTERS])

    def proposals(self, form: str, unseen: bool = False) -> list[ProposedReading]:
        """Best first. `unseen` takes the word as new to the model, though it may not be."""
        if self._is_read_as_typed(form):
            return self._proposals(form, self.analyses(form, unseen=unseen))
        if not 0 < len(normal := self._spelling.normal(form)) <= limits.WORD_LETTERS:
            return []
        return self._proposals(form, self._lattice.readings(normal, None, None, BEST, unseen))

    def _is_read_as_typed(self, form: str) -> bool:
        """A ready model knows how numbers and abbreviations sound."""
        return bool(self._spelling.conventions.spoken) and (form.isupper() or not form.isalpha())

    def attested_affixes(self, form: str, plain: str, tags: str) -> Affixes | None:
        """Those of a training word with this plain lemma, if the model remembers it. They need no search."""
        attested = self._proposals(form, self._lattice.attested(self._spelling.normal(form)))
        own = next((each for each in attested if (each.lemma, each.tags) == (plain, tags)), None)
        return self.affixes(own) if own else None

    def affixes(self, proposal: ProposedReading) -> Affixes:
        source = proposal.source
        analysis = source if isinstance(source, Analysis) else self._lattice.analysis(source, False)
        return affixes_of(analysis, proposal.lemma if proposal.is_derived else analysis.lemma)

    def _proposals(self, form: str, sources: Sequence[Analysis | WeighedReading]) -> list[ProposedReading]:
        found = []
        for each in sources:
            tags, is_guess = (
                (each.tags, each.guess) if isinstance(each, Analysis) else (each.pattern.tags, each.new_lemma)
            )
            root = self.plain_lemma(form, each.lemma)
            if self._headwords:
                for lemma, own, _, _ in self._headwords(form, root, tags):
                    found.append(ProposedReading(lemma, own, each.probability, is_guess, lemma != root, each))
            elif _is_one_word(tags):
                found.append(ProposedReading(root, tags, each.probability, is_guess, False, each))
        return found


@lru_cache(1 << 14)
def _is_one_word(tags: str) -> bool:
    """The word model also knows multiword tokens, whose tags have a part of speech for each word."""
    return "|" not in tags or PARTS_OF_SPEECH.isdisjoint(tags.split("|")[1:])
