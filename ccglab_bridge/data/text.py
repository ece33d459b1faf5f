"""Text as people type it, made regular."""

import re
import unicodedata

# With the direction marks that editors put around Arabic and Hebrew. Joiners belong to the spelling.
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def tidy(text: str) -> str:
    """NFC, with single spaces between words and nothing invisible."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())
