"""Sentences to and from CoNLL-U."""

from collections.abc import Iterator
from functools import lru_cache

from ccglab_bridge.data.sentences.universal import universal_tags
from ccglab_bridge.data.sentences.values import MultiwordToken, Sentence, TextWord, WordReading
from ccglab_bridge.data.tables.conllu import COLUMNS, ConlluSentence, Token
from ccglab_bridge.data.text import tidy

_NO_SPACE = "SpaceAfter=No"
_OUR_NOTES = ("MSeg=", "MGloss=", "Unsure=")
_REMEMBERED = 1 << 15
_FILLED = ("LEMMA", "UPOS", "FEATS", "MISC")


def from_conllu(sentence: ConlluSentence) -> Sentence:
    words: list[TextWord] = []
    joined = []
    for token in sentence.tokens:
        spaced = _NO_SPACE not in token.misc
        if token.is_word:
            words.append(_word(token.form, token.lemma, token.upos, token.feats, spaced))
        elif token.span:
            joined.append(MultiwordToken(len(words), len(words) + len(token.span), tidy(token.form), spaced))
    notes = (comment.partition("=") for comment in sentence.comments)
    translation = next((text.strip() for name, _, text in notes if name.strip("# ") == "text_en"), "")
    return Sentence(
        tuple(words), tuple(each for each in joined if each.end <= len(words)), translation, sentence
    )


@lru_cache(_REMEMBERED)
def _word(form: str, lemma: str, upos: str, feats: str, spaced: bool) -> TextWord:
    tags = "|".join([cell for cell in (upos, feats) if cell != "_"])
    reading = WordReading(tidy(lemma) if lemma != "_" or form == "_" else "", tags)
    return TextWord(tidy(form) or form, reading, spaced)


def to_conllu(sentence: Sentence, number: int) -> ConlluSentence:
    """A sentence with its readings. One that came as CoNLL-U keeps all else; another is given `number`."""
    given = sentence.conllu or _new(sentence, number)
    words = iter(sentence.words)
    tokens = tuple([_filled(token, next(words)) if token.is_word else token for token in given.tokens])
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


def _filled(token: Token, word: TextWord) -> Token:
    lemma, upos, feats, misc = _cells(word.reading, word.unsure, token.misc)
    name, form, _, _, xpos, _, head, deprel, deps, _, others, line = token
    return Token(name, form, lemma, upos, xpos, feats, head, deprel, deps, misc, others, line)


@lru_cache(_REMEMBERED)
def _cells(reading: WordReading, unsure: bool, misc: str) -> tuple[str, str, str, str]:
    """Those of the `_FILLED` columns."""
    lemma, tags, morphemes, gloss = reading
    upos, feats = universal_tags(tags)
    notes = [] if misc == "_" else [note for note in misc.split("|") if not note.startswith(_OUR_NOTES)]
    if gloss and upos not in ("PUNCT", "SYM"):
        # UD's escape for the mark that separates notes.
        notes += ["MSeg=" + morphemes.replace("|", r"\p"), "MGloss=" + gloss.replace("|", r"\p")]
    if unsure:
        notes.append("Unsure=Yes")
    return lemma or "_", upos, feats, "|".join(notes) or "_"
