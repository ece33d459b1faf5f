r"""Interlinear text in Toolbox's markers: `\t` text, `\m` morphemes, `\g` glosses and `\l` translation.

A sentence runs from one `\ref` to the next. Without those, it ends at a blank line or the next `\t`.
"""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from ccglab_bridge.data.lines import NumberedLine
from ccglab_bridge.data.sentences.glosses import is_punctuation
from ccglab_bridge.data.sentences.values import Sentence, TextWord, ToolboxField, WordReading
from ccglab_bridge.data.tables.cells import require_plain
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError, in_file

logger = logging.getLogger(__name__)

_TIERS = {
    "t": "t",
    "tx": "t",
    "m": "m",
    "mb": "m",
    "g": "g",
    "ge": "g",
    "gl": "g",
    "l": "l",
    "f": "l",
    "ft": "l",
}
_CHECK = "check"
_FIELD = re.compile(r"\s*\\(\S+)\s?(.*)", re.DOTALL)
_BOUNDARIES = ("-", "=")
_WARNINGS = 5


def _tier(marker: str) -> str | None:
    return _TIERS.get(marker.lower())


def is_toolbox(opening: Iterable[NumberedLine]) -> bool:
    fields = (_FIELD.match(text.lstrip("\ufeff")) for _, text in opening)
    return any(found and (found[1] == "_sh" or _tier(found[1]) in ("t", "m", "g")) for found in fields)


def toolbox_sentences(lines: Iterable[NumberedLine], source: str | Path) -> Iterator[Sentence]:
    """Tiers that cannot be matched with the words are passed over with a warning."""
    faults = 0
    for number, fields in _records(_plain(lines, source)):
        sentence, unmatched = _sentence(fields, source, number)
        if unmatched and (faults := faults + 1) <= _WARNINGS:
            reason = "%s:%d: \\%s does not have one item for each word, so it is not used"
            logger.warning(reason, source, number, unmatched)
        yield sentence
    if faults > _WARNINGS:
        logger.warning("%s: %d more sentences are like that", source, faults - _WARNINGS)


def _plain(lines: Iterable[NumberedLine], source: str | Path) -> Iterator[NumberedLine]:
    """A terminal's colour code before a marker would hide that tier."""
    with in_file(source):
        for number, text in lines:
            require_plain(text, number)
            yield number, text


def _records(lines: Iterable[NumberedLine]) -> Iterator[tuple[int, list[ToolboxField]]]:
    fields: list[ToolboxField] = []
    start, referenced, has_text, translated = 1, False, False, False
    for number, raw in lines:
        text = raw.lstrip("\ufeff").rstrip()
        found = _FIELD.match(text)
        if not text:
            fields += [ToolboxField("", "")] * bool(fields and fields[-1].marker)
        elif not found and fields and fields[-1].marker:
            fields[-1] = fields[-1]._replace(text=f"{fields[-1].text} {text.strip()}")
        else:
            field = ToolboxField(*found.groups()) if found else ToolboxField("nt", text)
            tier, after_blank = _tier(field.marker), bool(fields) and not fields[-1].marker
            again = tier == "t" and has_text and (translated or not referenced)
            ended = after_blank and not referenced and tier not in ("m", "g", "l")
            if fields and (field.marker in ("ref", "id") or again or ended):
                yield start, fields[:-1] if after_blank else fields
                fields, has_text, translated = [], False, False
            if not fields:
                start, referenced = number, field.marker == "ref"
            fields.append(field)
            translated |= tier == "l" and has_text
            has_text |= tier == "t"
    if fields:
        yield start, fields if fields[-1].marker else fields[:-1]


def _bundles(fields: Sequence[ToolboxField]) -> list[dict[str, ToolboxField]]:
    """Each line of text with the tiers under it."""
    bundles: list[dict[str, ToolboxField]] = []
    for field in fields:
        if (tier := _tier(field.marker)) in ("t", "m", "g"):
            if tier == "t" or not bundles:
                bundles.append({})
            bundles[-1].setdefault(tier, field)
    return bundles


def _sentence(fields: Sequence[ToolboxField], source: str | Path, line: int) -> tuple[Sentence, str]:
    words: list[TextWord] = []
    loose: list[str] = []
    unmatched = ""
    for bundle in _bundles(fields):
        if "t" not in bundle:
            raise InputError(
                r"morphemes or glosses stand without their text; mark that with \t", source, line
            )
        forms, morphemes, glosses = (
            tidy(bundle[tier].text).split() if tier in bundle else [] for tier in "tmg"
        )
        cuts = _matched(morphemes, morphemes, forms)
        # Toolbox may gloss `ev -ler` as `house PL`, with the hyphen in one tier only.
        meanings = _matched(glosses, morphemes if len(morphemes) == len(glosses) else glosses, forms)
        if meanings is None:
            unmatched = bundle["g"].marker
        elif cuts is None:
            unmatched = bundle["m"].marker
        loose += glosses if meanings is None else meanings
        blank = [""] * len(forms)
        for form, cut, gloss in zip(forms, cuts or blank, meanings or blank, strict=True):
            words.append(TextWord(form, WordReading(morphemes=cut, gloss=gloss)))
    translation = next((tidy(field.text) for field in fields if _tier(field.marker) == "l"), "")
    loose_glosses = tuple(loose) if unmatched else ()
    return Sentence(tuple(words), (), translation, None, tuple(fields), loose_glosses), unmatched


def _matched(items: Sequence[str], guide: Sequence[str], forms: Sequence[str]) -> list[str] | None:
    """One item for each form, if need be with affixes joined as in `guide`, and punctuation skipped."""
    if not items:
        return [""] * len(forms)
    whole = _with_affixes_joined(items, guide)
    for found in (whole, list(items)):
        if len(found) == len(forms):
            return found
    found = [item for item in whole if not is_punctuation(item) or "*" in item]
    if len(found) != sum(not is_punctuation(form) for form in forms):
        return None
    rest = iter(found)
    return [form if is_punctuation(form) else next(rest) for form in forms]


def _with_affixes_joined(items: Sequence[str], guide: Sequence[str]) -> list[str]:
    words: list[str] = []
    for at, (item, shown) in enumerate(zip(items, guide, strict=True)):
        before = guide[at - 1] if at else ""
        ends, begins = (
            before.endswith(_BOUNDARIES) and before.strip("-="),
            shown.startswith(_BOUNDARIES) and shown.strip("-="),
        )
        if words and (ends or begins):
            words[-1] = words[-1].rstrip("-=") + (before[-1] if ends else shown[0]) + item.lstrip("-=")
        else:
            words.append(item)
    return words


def to_toolbox(sentence: Sentence) -> str:
    r"""A sentence's fields with new glosses. `\check` lists the words that the model is unsure of."""
    given = sentence.fields or [
        ToolboxField("t", _tier_text(word.form for word in sentence.words)),
        *[ToolboxField("l", sentence.translation)] * bool(sentence.translation),
    ]
    bundles, words = iter(_bundles(given)), iter(sentence.words)
    fields: list[ToolboxField] = []
    written: list[ToolboxField] = []
    for field in given:
        if _tier(field.marker) == "t":
            bundle = next(bundles)
            own = list(islice(words, len(tidy(field.text).split())))
            written = list(bundle.values())
            fields += [field, *_tiers(bundle, own)]
        elif field.marker != _CHECK and not any(field is each for each in written):
            fields.append(field)
    if unsure := [f"{word.form} ({at})" for at, word in enumerate(sentence.words, 1) if word.unsure]:
        fields.append(ToolboxField(_CHECK, ", ".join(unsure)))
    return "".join(f"\\{marker} {text}".rstrip() + "\n" if marker else "\n" for marker, text in fields)


def _tiers(bundle: dict[str, ToolboxField], words: Sequence[TextWord]) -> list[ToolboxField]:
    usual = ("mb", "ge") if bundle["t"].marker == "tx" else ("m", "g")
    cut, gloss = (
        bundle.get(tier, ToolboxField(marker, "")) for tier, marker in zip("mg", usual, strict=True)
    )
    return [
        cut if cut.text.strip() else cut._replace(text=_tier_text(word.reading.morphemes for word in words)),
        gloss._replace(text=_tier_text(word.reading.gloss for word in words)),
    ]


def _tier_text(items: Iterable[str]) -> str:
    return " ".join(item.replace(" ", "_") for item in items)
