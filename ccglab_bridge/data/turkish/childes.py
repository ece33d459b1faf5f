"""Çöltekin's data rebuilt: the tagged nouns of the Aksu corpus, from his segmentations of its words."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ccglab_bridge.data.lines import file_lines
from ccglab_bridge.data.orthography import TURKISH
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables.cells import split_lines
from ccglab_bridge.data.tables.columns import heading, is_header
from ccglab_bridge.data.turkish.chat import Morphology, Transcript, Utterance, read_chat
from ccglab_bridge.data.turkish.noun_tagger import DictionaryWord, NounTagger
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import read_text

DICTIONARY = "tr-dict.txt"
_TEXT = "tr-text.txt"
# A second copy of 2ha, and a file whose speakers are mislabelled.
_FAULTY_TRANSCRIPTS = {"2haf", "6fb"}
_QUESTION_PARTICLE = re.compile("m[ıiuü](s[ıiuü]n([ıiuü]z)?|y[ıiuü][mz]|yd[ıiuü])?")
_TIER_TAGS = {
    **{tag: tag for tag in ("PL", "ACC", "DAT", "LOC", "ABL", "GEN")},
    **{f"POSS&{person}{number}": f"PSS{person}{number}" for person in "123" for number in "SP"},
    "INSTR": "INS",
    "COM": "INS",
}


@dataclass(frozen=True, slots=True)
class Session:
    age_months: float | None
    heard: list[Row]
    """The nouns that adults said."""
    said: list[Row]
    """The nouns that the child said."""
    adult_utterances: Sequence[int] = ()
    """The number of words in each utterance by an adult."""
    child_utterances: int = 0


@dataclass(frozen=True, slots=True)
class Childes:
    sessions: list[Session]
    sentences: list[str]
    """Everything that adults said."""
    checked: list[tuple[Row | None, frozenset[str]]]
    """Our row for each noun on a transcript's own morphology tier, with the tier's tags."""


def childes_files(data: Path) -> list[Path]:
    """The dictionary under `data` or `data/childes`, then the transcripts, or else the plain utterances."""
    folder = next((each for each in (data / "childes", data) if (each / DICTIONARY).is_file()), None)
    if folder is None:
        raise InputError(f"has no childes/{DICTIONARY}; without --data, the built-in treebank is used", data)
    transcripts = [path for path in sorted(folder.rglob("*.cha")) if path.stem not in _FAULTY_TRANSCRIPTS]
    return [folder / DICTIONARY, *(transcripts or [folder / _TEXT])]


def read_dictionary(path: Path) -> dict[str, DictionaryWord]:
    """Lines of word, morphs joined by `-`, and count. A `+` joins the parts of one compound root."""
    dictionary: dict[str, DictionaryWord] = {}
    for number, cells in split_lines(file_lines(path), is_header)[0]:
        is_heading = not dictionary and (len(cells) == 1 or heading(cells[0])) and not cells[-1].isdigit()
        if is_heading or cells[0].startswith("#"):
            continue
        if len(cells) != 3 or not cells[2].isdecimal():
            raise InputError("a line is a word, its morphs joined by -, and a count", path, number)
        word, morphs = (TURKISH.normal(cell).replace("+", "") for cell in cells[:2])
        # A few of the published segmentations spell another word; those words count as unlisted.
        if word and morphs.replace("-", "") == word:
            dictionary[word] = DictionaryWord(tuple(filter(None, morphs.split("-"))), int(cells[2]))
    return dictionary


def read_childes(data: Path) -> Childes:
    """Transcripts with a morphology tier are kept for checking the tags; the others are the corpus."""
    dictionary_path, *paths = childes_files(data)
    dictionary = read_dictionary(dictionary_path)
    transcripts = [read_chat(path) if path.suffix == ".cha" else _plain_transcript(path) for path in paths]
    tagged_folders = {
        path.parent
        for path, each in zip(paths, transcripts, strict=True)
        if any(said.morphology for said in each.utterances)
    }
    corpus = [
        each for path, each in zip(paths, transcripts, strict=True) if path.parent not in tagged_folders
    ]
    corpus = corpus or transcripts
    tagger = NounTagger(dictionary, _names(corpus))
    sessions = [_session(each, tagger, dictionary) for each in corpus]
    sentences = [" ".join(_words(said)) for each in corpus for said in each.utterances if said.by_adult]
    checked = [pair for each in transcripts for said in each.utterances for pair in _checked(said, tagger)]
    return Childes(sessions, sentences, checked)


def _session(transcript: Transcript, tagger: NounTagger, listed: Container[str]) -> Session:
    def nouns(utterances: Iterable[Utterance]) -> list[Row]:
        return [row for each in utterances for row in tagger.tag(_words(each)) if row]

    spoken = [each for each in transcript.utterances if each.words]
    by_adults = [each for each in spoken if each.by_adult]
    return Session(
        transcript.age_months,
        [row for row in nouns(by_adults) if row.form in listed],
        nouns(each for each in spoken if each.by_target_child),
        [len(_words(each)) for each in by_adults],
        len(spoken) - len(by_adults),
    )


def suffix_tags(row: Row) -> frozenset[str]:
    return frozenset(row.tags.parts) - {"N", "SG", "NOM"}


def _plain_transcript(path: Path) -> Transcript:
    lines = read_text(path).split("\n")
    return Transcript(
        path.stem, None, tuple(Utterance("", "", tuple(line.split()), frozenset(), ()) for line in lines)
    )


def _words(utterance: Utterance) -> list[str]:
    return [TURKISH.normal(word) for word in utterance.words if word not in utterance.special]


def _names(transcripts: Sequence[Transcript]) -> set[str]:
    """CHAT capitalises only names."""
    written = Counter(word for each in transcripts for said in each.utterances for word in said.words)
    votes: Counter[str] = Counter()
    for word, count in written.items():
        votes[TURKISH.normal(word)] += count if word[0].isupper() else -count
    return {word for word, balance in votes.items() if balance > 0}


def _checked(utterance: Utterance, tagger: NounTagger) -> Iterator[tuple[Row | None, frozenset[str]]]:
    if not utterance.morphology:
        return
    # The tier counts the question particle as a suffix of the word before it.
    words = [word for word in map(TURKISH.normal, utterance.words) if not _QUESTION_PARTICLE.fullmatch(word)]
    if len(words) == len(utterance.morphology):
        for word, row, item in zip(words, tagger.tag(words), utterance.morphology, strict=True):
            if (tags := _tier_tags(item)) is not None and word[:1] == TURKISH.normal(item.stem)[:1]:
                yield row, tags


def _tier_tags(item: Morphology) -> frozenset[str] | None:
    """The tags of a noun or pronoun that has only the thesis's inflections."""
    tags = [
        tag.removesuffix("&1S").removesuffix("&2S") if tag.startswith("GEN") else tag for tag in item.tags
    ]
    known = [_TIER_TAGS.get(tag) for tag in tags if tag != "QUE"]
    if item.part_of_speech.partition(":")[0] not in ("N", "PRO") or None in known or item.clitics:
        return None
    return frozenset(filter(None, known))
