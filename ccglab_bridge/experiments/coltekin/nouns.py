"""The first stage: training, held-out and generation nouns, as word tables with segments."""

import random
from pathlib import Path

from ccglab_bridge.data.syllables import syllables
from ccglab_bridge.data.tables import write_table
from ccglab_bridge.data.turkish.childes import Childes, Session, read_childes, suffix_tags
from ccglab_bridge.data.turkish.noun_tagger import treebank_nouns
from ccglab_bridge.data.turkish.treebank import treebank_sentences
from ccglab_bridge.errors import InputError
from ccglab_bridge.experiments.coltekin import published
from ccglab_bridge.experiments.runs import Json
from ccglab_bridge.files import write_text

TRAIN, TEST, GENERATE, SENTENCES = FILES = ("train.tsv", "test.tsv", "generate.tsv", "sentences.txt")

_HELD_OUT_SHARE = published.DATA["Held-out tokens"] / published.DATA["Noun tokens"]
_FEWEST_NOUNS = 10


def _session_counts(session: Session) -> dict[str, int]:
    """The rows of Table 3.1 that our data has: only nouns are tagged, and a treebank has no utterances."""
    morphemes, lengths = [len(row.segments or ()) for row in session.heard], session.adult_utterances
    speech = {
        "Utterances": len(lengths) + session.child_utterances,
        "Utterances in CDS": len(lengths),
        "Utterances by children": session.child_utterances,
        "Words in CDS": sum(lengths),
    }
    return (speech if lengths else {}) | {
        "Nouns in CDS": len(morphemes),
        "Morphemes in those nouns": sum(morphemes),
        "Uninflected nouns": morphemes.count(1),
        "Inflected nouns": len(morphemes) - morphemes.count(1),
        "Syllables in those nouns": sum(len(syllables(row.form)) for row in session.heard),
    }


def write_nouns(folder: Path, data: Path | None, seed: int) -> Json:
    """As in the thesis, tokens are held out at random, so a held-out form may also be a training form."""
    corpus = (
        read_childes(data)
        if data
        else Childes([Session(None, treebank_nouns(), [])], treebank_sentences(), [])
    )
    tokens = [(number, row) for number, session in enumerate(corpus.sessions) for row in session.heard]
    if len(tokens) < _FEWEST_NOUNS:
        raise InputError(
            f"only {len(tokens)} nouns were found; {_FEWEST_NOUNS} are the fewest to learn from", data
        )
    chance = random.Random(seed)
    held_out = set(chance.sample(range(len(tokens)), round(_HELD_OUT_SHARE * len(tokens))))
    train = [token for place, token in enumerate(tokens) if place not in held_out]
    test = [tokens[place][1] for place in sorted(held_out)]
    said = [row for session in corpus.sessions for row in session.said]
    distinct = list({row.form: row for row in said or test}.values())
    wanted = chance.sample(distinct, min(len(distinct), published.DATA["Nouns to generate"]))
    write_table((row for _, row in train), folder / TRAIN)
    write_table(test, folder / TEST)
    write_table(wanted, folder / GENERATE)
    write_text(folder / SENTENCES, "\n".join(corpus.sentences) + "\n")
    cuts = [row.segments or () for _, row in tokens]
    numbers = [number for number, _ in train]
    counts = (
        len(corpus.sessions) if data else None,
        len(tokens),
        len({segments[0] for segments in cuts}),
        len(train),
        len(test),
        len(wanted),
    )
    found = [(suffix_tags(row), tags) for row, tags in corpus.checked if row]
    return {
        "counts": dict(zip(published.DATA, counts, strict=True)),
        "sessions": [
            [session.age_months, numbers.count(number)] for number, session in enumerate(corpus.sessions)
        ],
        "per_session": list(map(_session_counts, corpus.sessions)),
        "generates_child_speech": bool(said),
        "check": {
            "tagged": len(corpus.checked),
            "found": len(found),
            "agreed": sum(ours == theirs for ours, theirs in found),
            "inflected": sum(bool(theirs) for _, theirs in found),
            "inflected_agreed": sum(ours == theirs for ours, theirs in found if theirs),
        },
    }
