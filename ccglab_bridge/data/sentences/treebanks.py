"""Sentences to and from CoNLL-U."""

from collections.abc import Iterator
from dataclasses import replace

from ccglab_bridge.data.sentences.universal import universal_tags
from ccglab_bridge.data.sentences.values import MultiwordToken, Sentence, TextWord, WordReading
from ccglab_bridge.data.tables.conllu import COLUMNS, ConlluSentence, Token
from ccglab_bridge.data.text import tidy

_NO_SPACE = "SpaceAfter=No"
_OUR_NOTES = ("MSeg=", "MGloss=", "Unsure=")
_FILLED = ("LEMMA", "UPOS", "FEATS", "MISC")


def from_conllu(sentence: ConlluSentence) -> Sentence:
    words: list[TextWord] = []
    joined = []
    for token in sentence.tokens:
        spaced = _NO_SPACE not in token.misc
        if token.is_word:
            tags = "|".join(cell for cell in (token.upos, token.feats) if cell != "_")
            lemma = tidy(token.lemma) if token.lemma != "_" or token.form == "_" else ""
            words.append(TextWord(tidy(token.form) or token.form, WordReading(lemma, tags), spaced))
        elif token.span:
            joined.append(MultiwordToken(len(words), len(words) + len(token.span), tidy(token.form), spaced))
    notes = (comment.partition("=") for comment in sentence.comments)
    translation = next((text.strip() for name, _, text in notes if name.strip("# ") == "text_en"), "")
    return Sentence(
        tuple(words), tuple(each for each in joined if each.end <= len(words)), translation, sentence
    )


def to_conllu(sentence: Sentence, number: int) -> ConlluSentence:
    """A sentence with its readings. One that came as CoNLL-U keeps all else; another is given `number`."""
    given = sentence.conllu or _new(sentence, number)
    words = iter(sentence.words)
    tokens = tuple(_filled(token, next(words)) if token.is_word else token for token in given.tokens)
    if given.columns is COLUMNS:
        return replace(given, tokens=tokens)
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
    lemma, tags, morphemes, gloss = word.reading
    upos, feats = universal_tags(tags)
    notes = (
        []
        if token.misc == "_"
        else [note for note in token.misc.split("|") if not note.startswith(_OUR_NOTES)]
    )
    if gloss and upos not in ("PUNCT", "SYM"):
        # UD's escape for the mark that separates notes.
        notes += ["MSeg=" + morphemes.replace("|", r"\p"), "MGloss=" + gloss.replace("|", r"\p")]
    if word.unsure:
        notes.append("Unsure=Yes")
    return Token(
        token.id,
        token.form,
        lemma or "_",
        upos,
        token.xpos,
        feats,
        token.head,
        token.deprel,
        token.deps,
        "|".join(notes) or "_",
        token.others,
        token.line,
    )
