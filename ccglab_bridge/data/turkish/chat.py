"""CHILDES transcripts in the CHAT format, read with PyLangAcq."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import pylangacq

from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import read_text

_CHILD_ROLES = {"target_child", "child", "brother", "sister", "sibling", "playmate", "boy", "girl"}
_DAYS_IN_A_MONTH = 30
_TIER = re.compile(r"\s*(@[^:\t]+|[*%][\w-]+)(?:\s*:\s*(.*))?")
_AGE = re.compile(r"(\d+);(\d*)\.?(\d*)")
# Lengthening, pauses, stress, compound joins and terminators, then the marks of conversation analysis
# for voice, pitch and overlap. The library leaves them inside words.
_MARKS = re.compile(r"[:^+_ˈˌ.,;?!/\"“”„‡<>°§‹›⁎⁑⁇Ϋ\u2190-\u27ff]")
_BEFORE_CLITIC = re.compile("[~$]")
_SPECIAL_FORM = re.compile(r"@[a-z]")


@dataclass(frozen=True, slots=True)
class Morphology:
    """One item of a `%mor` or `%xmor` tier: `N|yer-POSS&3S-DAT`."""

    part_of_speech: str
    stem: str
    tags: tuple[str, ...]
    clitics: tuple["Morphology", ...] = ()
    """What `~` or `$` joins to the word: `cop|i-PAST` in `n|ev-LOC~cop|i-PAST`."""


@dataclass(frozen=True, slots=True)
class Utterance:
    speaker: str
    role: str
    words: tuple[str, ...]
    """As said, less retracings, fillers, unintelligible stretches and annotation marks."""
    special: frozenset[str]
    """The words with a special-form marker, such as the child's own `bibip@c`."""
    morphology: tuple[Morphology, ...]

    @property
    def by_target_child(self) -> bool:
        return self.role.lower() == "target_child" or (not self.role and self.speaker == "CHI")

    @property
    def by_adult(self) -> bool:
        return not self.by_target_child and self.role.lower() not in _CHILD_ROLES


@dataclass(frozen=True, slots=True)
class Transcript:
    name: str
    age_months: float | None
    """Of the target child."""
    utterances: tuple[Utterance, ...]


def read_chat(path: str | Path) -> Transcript:
    tiers = _tiers(read_text(path), path)
    text = "".join(f"{name}:\t{body}\n" if body else f"{name}\n" for name, body in tiers)
    # The library would drop an utterance's words whenever its morphology tier does not align with them.
    chat = pylangacq.CHAT.from_strs([text], strict=False, mor_tier=None, gra_tier=None, parallel=False)
    roles = {person.code.upper(): person.role for person in chat.participants()}
    utterances = []
    for said in chat.utterances():
        if said.participant is None:
            continue
        lines = said.tiers or {}
        main = lines.get(said.participant, "")
        utterances.append(
            Utterance(
                said.participant,
                roles.get(said.participant, ""),
                _plain(token.word for token in said.tokens or []),
                frozenset(
                    _plain(word.partition("@")[0] for word in main.split() if _SPECIAL_FORM.search(word))
                ),
                _morphology(lines.get("%mor") or lines.get("%xmor") or ""),
            )
        )
    if not utterances:
        raise InputError("holds no utterances; a CHAT file has lines such as *MOT:<TAB>bu ne ?", path)
    return Transcript(Path(path).stem, _age(tiers), tuple(utterances))


def _tiers(text: str, path: str | Path) -> list[tuple[str, str]]:
    """Each tier's name and text, with continuation lines joined. The library reports no line numbers."""
    tiers: list[tuple[str, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        match = _TIER.fullmatch(line.rstrip())
        if match and (match[2] is not None or match[1].startswith("@")):
            name = match[1].strip()
            name = name.upper() if name.startswith("*") else name.lower() if name.startswith("%") else name
            tiers.append((name, tidy(match[2] or "")))
        elif tiers and line[:1].isspace():
            tiers[-1] = tiers[-1][0], tidy(f"{tiers[-1][1]} {line}")
        elif tiers and line.strip():
            reason = "a CHAT line starts with @header, *SPEAKER: or %tier:, or with a tab to continue one"
            raise InputError(reason, path, number)
    return tiers


def _age(tiers: Iterable[tuple[str, str]]) -> float | None:
    """From the child's @ID, or from the older @Age header, which the library does not read."""
    for name, body in tiers:
        fields = [field.strip().lower() for field in body.split("|")]
        of_child = name.upper() == "@ID" and ("target_child" in fields or "chi" in fields)
        if (of_child or name.lower() == "@age of chi") and (age := _AGE.search(body)):
            years, months, days = (int(part or 0) for part in age.groups())
            return 12 * years + months + days / _DAYS_IN_A_MONTH
    return None


def _plain(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(plain for word in words if any(map(str.isalnum, plain := _MARKS.sub("", word))))


def _morphology(tier: str) -> tuple[Morphology, ...]:
    """One item for each word. Of several readings, joined by `^`, the first counts."""
    items = []
    for item in tier.split():
        reading = item.rstrip(".?!,").partition("^")[0]
        parts = [_item(part) for part in _BEFORE_CLITIC.split(reading) if "|" in part]
        if parts and parts[0].part_of_speech != "CM":
            host = parts.pop(min(reading.count("$"), len(parts) - 1))
            items.append(replace(host, clitics=tuple(parts)))
    return tuple(items)


def _item(text: str) -> Morphology:
    """Without a `prefix#`, an `=translation`, or the classes inside a compound: `n|+n|ana+n|okul`."""
    part_of_speech, _, rest = text.rpartition("#")[2].partition("|")
    stem, *tags = re.sub(r"\+?[\w:]+\|", "", rest.partition("=")[0]).split("-")
    stem, *fused = stem.split("&")
    return Morphology(part_of_speech.upper(), stem, tuple(tag.upper() for tag in (*fused, *tags)))
