"""Names that match as CCGlab's Lisp reader matches them, and keep their spelling."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache, lru_cache

_ONE_TOKEN = re.compile(r"""[^\s:=.,;\\/()\[\]^*+%!'"`|#&\x00-\x1f\x7f-\x9f]+""")
# Lisp reads these as numbers; `7` prints as it was written, but `007` and `1e3` do not.
_NUMERAL = re.compile(r"[-+]?\d*\.?\d+([EDFSL][-+]?\d+)?\.?|[-+]?\d+/\d+")
_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_NEEDS_BARS = re.compile(r"""[\s:,;\\()!'"`|\x00-\x1f\x7f-\x9f]|^#|^\.*$""")

# Lexicons and supervision name the same few thousand things over and over.
remembered = lru_cache(maxsize=1 << 16)


@dataclass(frozen=True, slots=True)
class Name:
    """A word, atom, feature or constant. Two names are equal when their keys are."""

    key: str
    """As Lisp would print it: `EV` for the symbol ev, `"Van"` for a string."""
    text: str = field(compare=False)
    """As the user spelled it, without quotes."""

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def is_quoted(self) -> bool:
        return self.key[:1] == '"'

    def __str__(self) -> str:
        return self.key if self.is_quoted else self.text


@cache
def _upper(letter: str) -> str:
    # Lisp pairs letters one to one, so ß, ı and İ stay; so does Georgian, which SBCL leaves alone.
    upper = letter.upper()
    paired = len(upper) == 1 and upper.lower() == letter and not "ა" <= letter <= "ჿ"
    return upper if paired and unicodedata.category(letter) == "Ll" else letter


def fold(text: str) -> str:
    """What the Lisp reader makes of a symbol's letters: NFKC, then upper case letter by letter."""
    if text.isascii():
        return text.upper()
    return "".join(map(_upper, unicodedata.normalize("NFKC", text)))


def escaped(text: str, delimiter: str) -> str:
    """`text` between Lisp's `"` or `|` delimiters."""
    return delimiter + text.replace("\\", "\\\\").replace(delimiter, "\\" + delimiter) + delimiter


def exact_symbol(letters: str) -> Name:
    """The symbol that Lisp writes `|letters|`."""
    numeral = _NUMERAL.fullmatch(letters)
    plain = fold(letters) == letters and not numeral and not _NEEDS_BARS.search(letters)
    return Name(letters if plain else escaped(letters, "|"), letters)


@remembered
def symbol(text: str) -> Name:
    """A bare name, which matches in any letter case."""
    if text.isalpha() and text.isascii():
        return Name(text.upper(), text)
    letters = fold(text)
    return Name(letters if _INTEGER.fullmatch(letters) else exact_symbol(letters).key, text)


def quoted(text: str) -> Name:
    """A string, which matches only itself."""
    return Name(escaped(text, '"'), text)


@remembered
def is_bare(text: str) -> bool:
    """Whether CCGlab's text formats read `text`, unquoted, as the one name `symbol(text)`."""
    letters = fold(text)
    plain = _ONE_TOKEN.fullmatch(letters) and "-->" not in letters and letters not in ("$", "NIL")
    return bool(plain) and _ONE_TOKEN.fullmatch(text) is not None and symbol(text).key == letters


@remembered
def literal(text: str) -> Name:
    """A name for arbitrary text: bare where that is safe, else quoted. Distinct texts stay distinct."""
    lower_case = text.lower() == text or all(
        _upper(letter.lower()) != letter or letter.lower() == letter for letter in text
    )
    if lower_case and unicodedata.is_normalized("NFKC", text) and is_bare(text):
        return symbol(text)
    return quoted(text)


def shared_letters(first: str, second: str) -> int:
    """How many letters two words begin with alike."""
    count = min(len(first), len(second))
    while not first.startswith(second[:count]):
        count -= 1
    return count
