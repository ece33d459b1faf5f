"""The sounds that Latin and Cyrillic letters usually stand for.

They are hints, by which a rare letter borrows from its like: what follows `t` and `k` may follow `p` too.
A language may overrule them, and a letter of another script has none.
"""

from functools import cache
from unicodedata import normalize

VOICELESS, VOICED, NASAL, LIQUID, GLIDE = range(1, 6)
FRICATIVE, BACK, FRONT, ROUND, HIGH, NEUTRAL = (8 << bit for bit in range(6))
MANNER, BACKNESS = 7, BACK | FRONT
"""The bits that hold one of the first five, and those of two others."""
_EITHER = "jwyv"
"""Each is a vowel in some spellings and a consonant in others."""
LETTERS = 0x500
"""The code points below this hold both alphabets."""

_CONSONANTS = {
    VOICELESS: "ptkqfsxhçčćţțþßпткқфсшщчцхһ",
    VOICED: "bdgvzðбдгғвзж",
    NASAL: "mnŋмнң",
    LIQUID: "lrłлр",
    GLIDE: "jwyйў",
    FRICATIVE: "fsxhþßvzðфсшщхһвзж",
}
_VOWELS = {
    BACK: "aouıаоуұыяёю",
    FRONT: "eiyäöőüűæøəеиіэәөү",
    ROUND: "ouyöőüűøоуұөүёю",
    HIGH: "iıuyüűиіыуұүю",
    NEUTRAL: "eiеиіэ",
}
"""Where harmony passes over a vowel, it is nearly always a neutral one."""


@cache
def sound_of(letter: str, is_vowel: bool) -> int:
    """Its traits as bits. A letter with a mark that is not listed sounds as it does without."""
    table = _VOWELS if is_vowel else _CONSONANTS
    for each in (letter, normalize("NFD", letter)[0]):
        if traits := sum(trait for trait, letters in table.items() if each in letters):
            return traits
    return 0


def is_usually_vowel(letter: str) -> bool | None:
    """`None` for a letter that may be either, or that is not listed."""
    if letter in _EITHER:
        return None
    return True if sound_of(letter, True) else False if sound_of(letter, False) or letter == "c" else None


def likeness(vowels: str) -> int:
    """2 for twins that differ only in backness, as `o` and `ö`; 1 for vowels of one height; otherwise 0."""
    sounds = {sound_of(vowel, True) & ~NEUTRAL for vowel in vowels}
    are_twins = len(sounds) == 2 and len({sound & ~BACKNESS for sound in sounds}) == 1
    return are_twins + (len({sound & HIGH for sound in sounds}) == 1)
