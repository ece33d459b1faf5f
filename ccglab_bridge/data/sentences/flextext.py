"""Interlinear text as FieldWorks Language Explorer exports it (`.flextext`, FlexInterlinear.xsd)."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers.expat import ErrorString

from ccglab_bridge.data.lines import NumberedLine
from ccglab_bridge.data.sentences.glosses import UNKNOWN, joined, one_morpheme
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError

_OPENING = ("(", "[", "“", "«", "¿", "¡")


def is_flextext(opening: Iterable[NumberedLine]) -> bool:
    return any("<interlinear-text" in text for _, text in opening)


def flextext_sentences(lines: Iterable[NumberedLine], source: str | Path) -> Iterator[Sentence]:
    """Each phrase. Where an item is in several languages or scripts, the first is read."""
    parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
    within: list[Element] = []
    blank = 0
    try:
        for number, text in lines:
            # XML allows nothing before its declaration.
            if number == blank + 1 and not (text := text.lstrip()):
                blank += 1
                continue
            parser.feed(text + "\n")
            for event in parser.read_events():
                match event:
                    case ("start", Element() as element):
                        within.append(element)
                    case ("end", Element() as element):
                        within.pop()
                        # Some versions of FLEx call a phrase `word`, so it is known by its parent.
                        if within and within[-1].tag == "phrases":
                            yield _sentence(element)
                        if within and within[-1].tag in ("phrases", "paragraphs"):
                            within[-1].remove(element)
        parser.close()
    except ParseError as error:
        line, column = error.position
        reason = f"not well-formed XML: {ErrorString(error.code)}; export the text from FLEx again"
        raise InputError(reason, source, line + blank, column + 1) from None


def _item(element: Element, *kinds: str) -> str:
    texts = (
        item.text or "" for kind in kinds for item in element.findall("item") if item.get("type") == kind
    )
    return next(filter(None, map(tidy, texts)), "")


def _sentence(phrase: Element) -> Sentence:
    words: list[TextWord] = []
    for element in phrase.iterfind("words/word"):
        if form := _item(element, "txt"):
            words.append(TextWord(form, _reading(element)))
        for mark in _item(element, "punct").split():
            if words and not mark.startswith(_OPENING):
                words[-1] = words[-1]._replace(space_after=False)
            words.append(
                TextWord(mark, WordReading(morphemes=mark, gloss=mark), not mark.startswith(_OPENING))
            )
    return Sentence(
        tuple(words or map(TextWord, _item(phrase, "txt").split())), translation=_item(phrase, "gls", "lit")
    )


def _reading(word: Element) -> WordReading:
    morphs = [morph for morph in word.iterfind("morphemes/morph") if _item(morph, "txt", "cf")]
    glosses = [one_morpheme(_item(morph, "gls"), ".") for morph in morphs]
    if not any(glosses) and (whole := _item(word, "gls")):
        return WordReading(gloss=whole.replace(" ", "."))
    if not morphs:
        return WordReading()
    forms = [_item(morph, "txt", "cf") for morph in morphs]
    marks = ["=" if "=" in (before[-1], after[0]) else "-" for before, after in pairwise(forms)]
    morphemes = joined([one_morpheme(form.strip("~*")) or "∅" for form in forms], marks)
    gloss = joined([gloss or UNKNOWN for gloss in glosses], marks) if any(glosses) else ""
    return WordReading(morphemes=morphemes, gloss=gloss)
