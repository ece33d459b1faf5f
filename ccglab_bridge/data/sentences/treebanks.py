"""Sentences to and from CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from ccglab_bridge.data.sentences.universal import universal_tags
from ccglab_bridge.data.sentences.values import MultiwordToken, Sentence, TextWord, WordReading
from ccglab_bridge.data.tables.conllu import COLUMNS, ConlluSentence, Token
from ccglab_bridge.data.text import tidy

_NO_SPACE = "SpaceAfter=No"
_OUR_NOTES = re.compile(r"\|(?:MSeg|MGloss|Unsure)=[^|]*")
_REMEMBERED = 1 << 14
_FILLED = ("LEMMA", "UPOS", "FEATS", "MISC")


def from_conllu(sentence: ConlluSentence) -> Sentence:
    words: list[TextWord] = []
    joined = []
    for token in sentence.tokens:
        spaced = _NO_SPACE not in token.misc
        if token.id.isdecimal():
            words.append(_word(token.form, token.lemma, token.upos, token.feats, spaced))
        elif span := token.span:
            joined.append(MultiwordToken(len(words), len(words) + len(span), tidy(token.form), spaced))
    notes = (comment.partition("=") for comment in sentence.comments if "text_en" in comment)
    translation = next((text.strip() for name, _, text in notes if name.strip("# ") == "text_en"), "")
    return Sentence(
        tuple(words), tuple(each for each in joined if each.end <= len(words)), translation, sentence
    )


@lru_cache(_REMEMBERED)
def _word(form: str, lemma: str, upos: str, feats: str, spaced: bool) -> TextWord:
    tags = (
        "" if upos == feats == "_" else upos if feats == "_" else feats if upos == "_" else f"{upos}|{feats}"
    )
    reading = WordReading(tidy(lemma) if lemma != "_" or form == "_" else "", tags)
    return TextWord(tidy(form) or form, reading, spaced)


def to_conllu(sentence: Sentence, number: int) -> ConlluSentence:
    """A sentence with its readings. One that came as CoNLL-U keeps all else; another is given `number`."""
    given = sentence.conllu or _new(sentence, number)
    tokens = tuple(_filled(given.tokens, iter(sentence.words)))
    if given.columns is COLUMNS:
        return ConlluSentence(given.comments, tokens)
    columns = (*given.columns, *(name for name in _FILLED if name not in given.columns))
    declared = f"# global.columns = {' '.join(columns)}"
    comments = tuple(declared if "global.columns" in line.lower() else line for line in given.comments)
    return ConlluSentence(comments, tokens, columns)


def _new(sentence: Sentence, number: int) -> ConlluSentence:
    comments = [f"# sent_id = {number}", f"# text = {sentence.text}"]
    comments += [f"# translation = {sentence.translation}"] * bool(sentence.translation)
    return ConlluSentence(tuple(comments), tuple(_new_tokens(sentence)))


def _new_tokens(sentence: Sentence) -> Iterator[Token]:
    for start, end, form, space_after in sentence.tokens():
        name = str(end) if end == start + 1 else f"{start + 1}-{end}"
        yield Token(name, form, misc="_" if space_after else _NO_SPACE)
        if end > start + 1:
            yield from (Token(str(at + 1), sentence.words[at].form) for at in range(start, end))


def _filled(tokens: Iterable[Token], words: Iterator[TextWord]) -> Iterator[Token]:
    for token in tokens:
        if token.id.isdecimal():
            _, reading, _, _, unsure = next(words)
            lemma, upos, feats, notes = _cells(reading, unsure)
            if token.misc != "_" and (kept := _OUR_NOTES.sub("", "|" + token.misc)[1:]):
                notes = f"{kept}|{notes}" if notes else kept
            yield replace(token, lemma=lemma, upos=upos, feats=feats, misc=notes or "_")
        else:
            yield token


@lru_cache(_REMEMBERED)
def _cells(reading: WordReading, unsure: bool) -> tuple[str, str, str, str]:
    """LEMMA, UPOS, FEATS, and our notes for MISC."""
    lemma, tags, morphemes, gloss = reading
    upos, feats = universal_tags(tags)
    notes: list[str] = []
    if gloss and upos not in ("PUNCT", "SYM"):
        # UD's escape for the mark that separates notes.
        notes += "MSeg=" + morphemes.replace("|", r"\p"), "MGloss=" + gloss.replace("|", r"\p")
    if unsure:
        notes.append("Unsure=Yes")
    return lemma or "_", upos, feats, "|".join(notes)
