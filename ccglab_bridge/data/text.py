"""Text as people type it, made regular."""

import re
import unicodedata
from collections.abc import Iterable

# With the direction marks that editors put around Arabic and Hebrew. Joiners belong to the spelling.
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_STRAY_SHARE = 0.005


def tidy(text: str) -> str:
    """NFC, with single spaces between words and nothing invisible."""
    if text.isalpha() and unicodedata.is_normalized("NFC", text):
        return text
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def locale_of(words: Iterable[str]) -> str:
    """The locale whose capitals and alphabetical order suit these words: `tr` if they use the letter `ı`."""
    dotless = ["ı" in word for word in words]
    return "tr" if sum(dotless) > _STRAY_SHARE * len(dotless) else "en"
