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
