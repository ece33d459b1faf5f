"""Scoring annotated text as its shared tasks do, beside looking each word up.

Treebanks are scored as in CoNLL 2018, on the given words. Glossed text is scored as in SIGMORPHON 2023:
glosses are compared by their place in the sentence, punctuation included.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import tee

from ccglab_bridge.data.sentences.glosses import UNKNOWN, is_punctuation
from ccglab_bridge.data.sentences.universal import universal_tags
from ccglab_bridge.data.sentences.values import Sentence, WordReading
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.context.annotation import annotate, annotator
from ccglab_bridge.learners.normalized import Model

BASELINE = "look-up baseline"
_GROUPS = ("all words", BASELINE, "without punctuation", "unseen forms", "marked unsure", "not marked")
_UNIVERSAL_FEATURE = re.compile(
    r"(?:^|\|)((?:PronType|NumType|Poss|Reflex|Foreign|Abbr|Gender|Animacy|Number|Case|Definite|Degree"
    r"|VerbForm|Mood|Tense|Aspect|Voice|Evident|Polarity|Person|Polite)=[^|]*)"
)


@dataclass(frozen=True, slots=True)
class GroupScores:
    words: int
    accuracy: dict[str, float]
    """Percent, by measure: `lemma`, `features`, `part of speech` and `all`; or `words` and `morphemes`."""


def evaluate_text(model: Model, sentences: Iterable[Sentence]) -> dict[str, GroupScores]:
    """Scores for all words, for the look-up baseline, and for some groups of words.

    Args:
        model: Any that `annotate` takes.
        sentences: A treebank or glossed text, from `read_sentences`. The model sees none of the answers.
    """
    reader = annotator(model)
    given, shown = tee(
        each
        for each in sentences
        if each.loose_glosses or any(w.reading.tags or w.reading.gloss for w in each.words)
    )
    sizes: Counter[str] = Counter()
    tallies: dict[str, dict[str, Counter[bool]]] = defaultdict(lambda: defaultdict(Counter))
    for gold, found in zip(given, annotate(model, map(_covered, shown)), strict=True):
        rights = [WordReading(gloss=gloss) for gloss in gold.loose_glosses] or [
            word.reading for word in gold.words
        ]
        seen = [reader.looked_up(word.form) for word in gold.words]
        baseline = [own or _unseen(word.form) for own, word in zip(seen, gold.words, strict=True)]
        for at, right in enumerate(rights):
            groups = {"all words": WordReading(), BASELINE: WordReading()}
            if at < len(gold.words):
                word = found.words[at]
                names = ["all words", "marked unsure" if word.unsure else "not marked"]
                names += ["unseen forms"] * (seen[at] is None)
                names += ["without punctuation"] * (right.tags != "PUNCT" and not is_punctuation(word.form))
                groups = dict.fromkeys(names, word.reading) | {BASELINE: baseline[at]}
            for name, reading in groups.items() if right.tags or right.gloss else ():
                sizes[name] += 1
                for measure, correct in compared(reading, right):
                    tallies[name][measure][correct] += 1
        for name, readings in (("all words", [word.reading for word in found.words]), (BASELINE, baseline)):
            for correct in _morphemes_compared(readings, rights):
                tallies[name]["morphemes"][correct] += 1
    if not sizes:
        raise InputError("no word has tags or a gloss to compare with")
    if reader.glosses and "lemma" in tallies[BASELINE]:
        raise InputError("the model learned from glossed text, so score it on glossed text")
    return {
        name: GroupScores(
            sizes[name], {measure: 100 * own[True] / own.total() for measure, own in tallies[name].items()}
        )
        for name in _GROUPS
        if sizes[name]
    }


def _covered(sentence: Sentence) -> Sentence:
    words = (word._replace(reading=WordReading(morphemes=word.reading.morphemes)) for word in sentence.words)
    return replace(sentence, words=tuple(words))


def _unseen(form: str) -> WordReading:
    return (
        WordReading(form, "PUNCT", form, form)
        if is_punctuation(form)
        else WordReading(form, "NOUN", form, UNKNOWN)
    )


def compared(found: WordReading, right: WordReading) -> Iterator[tuple[str, bool]]:
    if not right.tags:
        yield "words", found.gloss == right.gloss
        return
    (upos, feats), (right_upos, right_feats) = universal_tags(found.tags), universal_tags(right.tags)
    # The shared task takes any lemma for one that the treebank leaves out.
    lemma = right.lemma in (found.lemma, "")
    yield "lemma", lemma
    yield "features", _UNIVERSAL_FEATURE.findall(feats) == _UNIVERSAL_FEATURE.findall(right_feats)
    yield "part of speech", upos == right_upos
    yield "all", lemma and upos == right_upos and feats == right_feats


def _morphemes_compared(found: Sequence[WordReading], right: Sequence[WordReading]) -> Iterator[bool]:
    ours, theirs = (
        [gloss for each in own for gloss in each.gloss.split("-") if gloss] for own in (found, right)
    )
    return (ours[at : at + 1] == [gloss] for at, gloss in enumerate(theirs))
