"""Section 3.5.3: recognising and generating with a learned lexicon."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from math import exp, log
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import BACKWARD, Atom
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Entry, Grammar
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.data.schemes import functions_of, read_scheme
from ccglab_bridge.data.syllables import DEFAULT_VOWELS, syllables
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.files import read_text, write_text
from ccglab_bridge.formats.ccglab_files import write_grammar
from ccglab_bridge.learners.bayesian.hypotheses import SCORING, Hypothesis, WordMeaning
from ccglab_bridge.learners.bayesian.lexicon import Lexicon, as_grammar, in_order
from ccglab_bridge.learners.bayesian.tag_reader import TagReader
from ccglab_bridge.learners.diagnosis import MissExplainer
from ccglab_bridge.learners.model import Analysis, Generation, Query

Unit: TypeAlias = Literal["morpheme", "syllable"]

_MOST_FORMS = 10_000
_BOUNDARY = re.compile("[-+ ]")
_BELIEFS = "beliefs.json"
_SCHEME = "scheme.toml"


class Recognition(NamedTuple):
    segments: tuple[str, ...]
    meaning: WordMeaning
    score: float
    """The product of the weights, summed over the parses."""
    parses: int


@dataclass(frozen=True)
class BayesianModel:
    method: Unit
    lexicon: Lexicon
    reader: TagReader
    vowels: str = DEFAULT_VOWELS
    """The letters that each make a syllable."""
    rows_used: int | None = field(default=None, compare=False)
    """How many rows it heard; known only to a model that was just learned."""
    composition = None
    listed = ()
    needs_lemma = False

    @property
    def needs_segments(self) -> bool:
        return self.method == "morpheme"

    @cached_property
    def grammar(self) -> Grammar:
        return as_grammar(self.lexicon)

    def recognise(self, word: str, segments: Sequence[str] | None = None) -> list[Recognition]:
        """Every reading that the lexicon allows, best first. Only the morpheme model takes `segments`."""
        readings = [reading for pieces in self._cuts(word, segments) for reading in self._readings(pieces)]
        return sorted(readings, key=lambda each: (-each.score, each.segments, each.meaning))

    def analyze(
        self,
        word: str,
        lemma: str | None = None,
        segments: Sequence[str] | None = None,
        best: int = 3,
        unseen: bool = False,
    ) -> list[Analysis]:
        readings = [each for each in self.recognise(word, segments) if lemma in (None, each.meaning.root)]
        total = sum(each.score for each in readings)
        return [
            Analysis(meaning.root, pieces, self.reader.tags(meaning), meaning.lf, score / total)
            for pieces, meaning, score, _ in readings[:best]
        ]

    def expect(self, queries: Iterable[Query]) -> None:
        """It has nothing to do ahead."""

    def attested(self, word: str) -> list[Analysis]:
        return []

    def explain(self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None) -> str:
        """Why there is no analysis along the cuts that this model must use."""
        cuts = self._cuts(word, segments)
        if not cuts and any(self._known_clusterings(tuple(word))):
            return f"no entries fit the syllables {'.'.join(syllables(word, self.vowels))}"
        return self._misses.explain(word, lemma, min(cuts, key=len, default=None))

    def derive(self, analysis: Analysis) -> Derivation | None:
        meanings = self._parser.parse_entries(
            list(map(self._entries, analysis.segments)), 1, analysis.lf
        ).meanings
        return meanings[0].derivation if meanings else None

    def forms(self, meaning: WordMeaning) -> dict[str, float]:
        """Every form that the lexicon gives a meaning, with the product of its weights, best first."""
        stages = meaning.stages
        forms = _best_first(
            {item.form: self.lexicon[item] for item in self._items[meaning.root, stages[0], ""]}
        )
        for function, result, argument in zip(meaning.functions, stages[1:], stages, strict=False):
            longer: dict[str, float] = defaultdict(float)
            for item in self._items[function, result, argument]:
                for form, score in forms.items():
                    joined = form + item.form if item.direction == BACKWARD else item.form + form
                    longer[joined] += score * self.lexicon[item]
            forms = _best_first(longer)
        return forms

    def outline(self, analysis: Analysis) -> None:
        """Only parsing shows a derivation's shape."""

    def generate(self, lemma: str, tags: str, best: int = 1, intact: bool = False) -> list[Generation]:
        meaning = self.reader.meaning(lemma, tags)
        forms = self.forms(meaning) if meaning else {}
        total = sum(forms.values())
        return [Generation(form, score / total) for form, score in islice(forms.items(), best)]

    def explain_form(self, lemma: str, tags: str) -> str:
        return self._misses.explain_form(lemma, tags)

    def save(self, folder: Path) -> None:
        write_grammar(self.grammar, folder / "grammar.ccg")
        if self.reader.scheme:
            write_text(folder / _SCHEME, self.reader.scheme.source)
        saved = {
            "unit": self.method,
            "vowels": self.vowels,
            "silent": sorted(self.reader.silent),
            "bundles": dict(sorted(self.reader.counts.items())),
            "items": [[*item, self.lexicon[item]] for item in in_order(self.lexicon)],
        }
        write_text(folder / _BELIEFS, json.dumps(saved, ensure_ascii=False) + "\n")

    @cached_property
    def _misses(self) -> MissExplainer:
        return MissExplainer(self.grammar)

    @cached_property
    def _parser(self) -> Parser:
        return Parser(Grammar((), SCORING))

    @cached_property
    def _keys(self) -> dict[str, list[int]]:
        keys: dict[str, list[int]] = {}
        for key, item in self._by_key.items():
            keys.setdefault(item.form, []).append(key)
        return keys

    @cached_property
    def _by_key(self) -> dict[int, Hypothesis]:
        return dict(enumerate(in_order(self.lexicon), 1))

    @cached_property
    def _items(self) -> dict[tuple[str, str, str], list[Hypothesis]]:
        items = defaultdict(list)
        for item in self._by_key.values():
            items[item.constant, item.result, item.argument].append(item)
        return items

    @cached_property
    def _entries(self) -> Callable[[str], list[Entry]]:
        """The entries of one form, made on demand, so that one word does not cost the whole grammar."""

        @lru_cache(maxsize=1 << 14)
        def entries(form: str) -> list[Entry]:
            items = ((key, self._by_key[key]) for key in self._keys.get(form, ()))
            return [item.entry(key, log(self.lexicon[item])) for key, item in items]

        return entries

    def _cuts(self, word: str, segments: Sequence[str] | None) -> list[tuple[str, ...]]:
        if self.method == "syllable":
            cuts = list(
                islice(self._known_clusterings(syllables(word, self.vowels)), limits.SYLLABLE_CLUSTERINGS + 1)
            )
            if len(cuts) > limits.SYLLABLE_CLUSTERINGS:
                raise LimitError(
                    f"the syllables join into entries in more than {limits.SYLLABLE_CLUSTERINGS:,} ways"
                )
            return cuts
        if not segments and (marked := _BOUNDARY.split(word))[1:]:
            return [tuple(filter(None, marked))]
        if not segments:
            raise InputError(
                "the morpheme model needs segments: write ev-ler (ev- if just one), or give a column"
            )
        return [tuple(segments)]

    def _known_clusterings(self, units: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        ends: dict[int, list[int]] = {len(units): []}
        for start in reversed(range(len(units))):
            if reached := [end for end in ends if "".join(units[start:end]) in self._keys]:
                ends[start] = reached

        def onward(start: int) -> Iterator[tuple[str, ...]]:
            if start == len(units):
                yield ()
            for end in ends.get(start, ()):
                yield from (("".join(units[start:end]), *rest) for rest in onward(end))

        return onward(0)

    def _readings(self, pieces: tuple[str, ...]) -> Iterator[Recognition]:
        if not pieces or not all(piece in self._keys for piece in pieces):
            return
        for found in self._parser.parse_entries(list(map(self._entries, pieces)), best=None).meanings:
            if isinstance(found.category, Atom):
                root = next(
                    item
                    for leaf in found.derivation.leaves()
                    if not (item := self._by_key[leaf.key]).direction
                )
                yield Recognition(
                    pieces,
                    WordMeaning(root.result, root.constant, functions_of(found.lf)),
                    exp(found.score),
                    found.derivations,
                )


def _best_first(forms: dict[str, float]) -> dict[str, float]:
    return dict(sorted(forms.items(), key=lambda pair: (-pair[1], pair[0]))[:_MOST_FORMS])


def load(folder: Path) -> BayesianModel:
    saved = json.loads(read_text(folder / _BELIEFS))
    scheme = read_scheme(folder / _SCHEME) if (folder / _SCHEME).exists() else None
    lexicon = {Hypothesis(*item): weight for *item, weight in saved["items"]}
    reader = TagReader(scheme, saved["bundles"], frozenset(saved["silent"]))
    return BayesianModel(saved["unit"], lexicon, reader, saved.get("vowels", DEFAULT_VOWELS))
