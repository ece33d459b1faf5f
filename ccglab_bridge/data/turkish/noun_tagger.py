"""Finding and tagging the nouns of Turkish utterances, from segmentations that carry no tags."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ccglab_bridge.data.orthography import TURKISH
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.syllables import DEFAULT_VOWELS
from ccglab_bridge.data.turkish.noun_suffixes import turkish_allomorphs
from ccglab_bridge.data.turkish.treebank import treebank_rows


@dataclass(frozen=True, slots=True)
class DictionaryWord:
    """Its morphs, and how often it was said."""

    morphs: tuple[str, ...]
    count: int


@dataclass(frozen=True, slots=True)
class _Noun:
    lemma: str
    segments: tuple[str, ...]
    readings: Sequence[tuple[str, ...]]

    def may_be(self, tag: str) -> bool:
        return any(tag in reading for reading in self.readings)


def treebank_nouns() -> list[Row]:
    """The treebank's noun tokens that the reference table can segment, in text order and normal spelling."""
    nouns = [row for row in treebank_rows() if row.tags.startswith("N;")]
    segmented = {row: turkish_allomorphs().segment(TURKISH.normal_rows([row])[0]) for row in set(nouns)}
    return [noun for row in nouns if (noun := segmented[row])]


class NounTagger:
    """Roots are nouns on the treebank's word, or else on the evidence of their suffixes or capitals."""

    def __init__(self, dictionary: Mapping[str, DictionaryWord], names: Iterable[str] = ()) -> None:
        self._table = turkish_allomorphs()
        self._dictionary = dictionary
        self._names = set(names)
        self._treebank: dict[str, Counter[str]] = defaultdict(Counter)
        for row in treebank_rows():
            self._treebank[TURKISH.normal(row.lemma)][row.tags.parts[0]] += 1
        self._as_noun: Counter[str] = Counter()
        self._as_verb: Counter[str] = Counter()
        for entry in dictionary.values():
            stem, *suffixes = self._with_whole_root(entry.morphs)
            if suffixes and self._table.readings(stem, suffixes):
                self._as_noun[self._lemma(stem, suffixes)] += entry.count
            elif suffixes and suffixes[0] in self._table.verbal:
                self._as_verb[stem] += entry.count
        self._nouns: dict[str, _Noun | None] = {}

    def tag(self, words: Sequence[str]) -> list[Row | None]:
        """For each word of an utterance in normal spelling, its row if it is a noun."""
        nouns = list(map(self._noun, words))
        return [
            self._table.noun_row(noun.lemma, noun.segments, self._reading(noun, place, nouns, words))
            if noun
            else None
            for place, noun in enumerate(nouns)
        ]

    def _noun(self, word: str) -> _Noun | None:
        if word not in self._nouns:
            entry = self._dictionary.get(word)
            cuts = [self._with_whole_root(entry.morphs)] if entry else self._guessed_cuts(word)
            self._nouns[word] = next(filter(None, map(self._as_a_noun, cuts)), None)
        return self._nouns[word]

    def _guessed_cuts(self, word: str) -> list[tuple[str, ...]]:
        """For a word outside the dictionary: the longest stem first, then the fewest suffixes."""
        lengths = list(range(len(word), 1, -1))
        if word in self._names and word not in self._treebank:
            # An inflected name has a capital too, so the whole word is the last guess.
            lengths = lengths[1:] + lengths[:1]
        return [
            (word[:length], *suffixes)
            for length in lengths
            for suffixes, _ in sorted(
                self._table.cuts(word[:length], word[length:]), key=lambda cut: len(cut[0])
            )
        ]

    def _as_a_noun(self, segments: tuple[str, ...]) -> _Noun | None:
        stem, *suffixes = segments
        readings, lemma = self._table.readings(stem, suffixes), self._lemma(stem, suffixes)
        if not readings or lemma in self._table.not_nouns:
            return None
        uses = self._treebank.get(lemma, Counter())
        mostly_verb = self._as_verb[stem] > self._as_noun[lemma]
        if stem in self._table.pronouns:
            is_noun = bool(suffixes) or stem == lemma
        elif suffixes:
            is_noun = uses["N"] > 0 or stem in self._names or (self._as_noun[lemma] > 0 and not mostly_verb)
        elif uses:
            is_noun = 2 * (uses["N"] + uses["PRO"]) > uses.total() and not mostly_verb
        else:
            is_noun = (self._as_noun[lemma] > 0 or stem in self._names) and not mostly_verb
        return _Noun(lemma, segments, readings) if is_noun else None

    def _with_whole_root(self, morphs: tuple[str, ...]) -> tuple[str, ...]:
        end = 1
        while end < len(morphs) and morphs[end] in self._table.derivational:
            end += 1
        return "".join(morphs[:end]), *morphs[end:]

    def _lemma(self, stem: str, suffixes: Sequence[str]) -> str:
        table = self._table
        if suffixes and (listed := table.pronouns.get(stem) or table.stems.get(stem)):
            return listed
        if not suffixes or suffixes[0][0] not in DEFAULT_VOWELS:
            return stem
        for lemma in table.lemmas(stem):
            bare = self._dictionary.get(lemma)
            if self._treebank.get(lemma, Counter())["N"] or (bare and len(bare.morphs) == 1):
                return lemma
        # No evidence either way: a longer stem that ends in a soft letter has been softened.
        return stem[:-1] + table.softened.get(stem[-1], stem[-1]) if len(stem) > 3 else stem

    def _is_verb(self, word: str) -> bool:
        entry = self._dictionary.get(word)
        if entry is None or self._noun(word):
            return False
        return self._as_verb[entry.morphs[0]] > 0 or not self._table.verbal.isdisjoint(entry.morphs[1:])

    def _reading(
        self, noun: _Noun, place: int, nouns: Sequence[_Noun | None], words: Sequence[str]
    ) -> tuple[str, ...]:
        """Settles a last -I (accusative or his) and a last -In (genitive or your) from the utterance."""
        if len(noun.readings) == 1:
            return noun.readings[0]
        if noun.may_be("GEN"):
            possessed = any(other and other.may_be("PSS3S") for other in nouns[place + 1 :])
            wanted = "GEN" if possessed or noun.lemma in self._names else "PSS2S"
        else:
            possessor = any(other and other.may_be("GEN") for other in nouns[:place])
            existential = not self._table.existential.isdisjoint(words)
            wanted = "PSS3S" if possessor or existential or not any(map(self._is_verb, words)) else "ACC"
        return next((reading for reading in noun.readings if reading[-1] == wanted), noun.readings[0])
