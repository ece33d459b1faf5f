"""How Turkish writes suffixes on abbreviations, numbers and names, after the TDK's Yazım Kılavuzu."""

from ccglab_bridge.data.conventions import Conventions, Spoken

_VOWEL = "[AEIİOÖUÜ]"
_CONSONANT = "[BCÇDFGĞHJKLMNPQRSŞTVWXYZ]"
# An abbreviation is read as a word if it ends as one can: MİT, TÜBİTAK, TÜİK, but AB and THY.
_SPELLED_OUT = f"(?!.*{_CONSONANT}{_VOWEL}{_CONSONANT}$|..+{_VOWEL}{_CONSONANT}$|.+{_VOWEL}[LNRS][ÇKPST]$)"
_NUMBER_ENDINGS = {
    "1": "bir", "2": "iki", "3": "üç", "4": "dört", "5": "beş", "6": "altı", "7": "yedi", "8": "sekiz",
    "9": "dokuz", "10": "on", "20": "yirmi", "30": "otuz", "40": "kırk", "50": "elli", "60": "altmış",
    "70": "yetmiş", "80": "seksen", "90": "doksan", "[1-9]00": "yüz", r"[1-9](?:\.?0){3,5}": "bin",
    r"[1-9](?:\.?0){6,8}": "milyon", r"[1-9](?:\.?0){9,11}": "milyar", "0": "sıfır",
}  # fmt: skip

CONVENTIONS = Conventions(
    spoken=(
        Spoken(r"[^\w\s]+", ".", "PUNCT"),
        # The minutes of a full hour are not read: 14.00'te.
        *(Spoken(rf".*{digits}(?:[.:]00)?", word, "NUM") for digits, word in _NUMBER_ENDINGS.items()),
        Spoken("[A-Z]*X", "iks", "N"),
        Spoken("[A-Z]*Q", "kü", "N"),
        # Every other consonant is named with an e: be, ce, de.
        Spoken(f"{_SPELLED_OUT}(?:{_VOWEL}|{_CONSONANT})*{_CONSONANT}", "abece", "N"),
        Spoken("[bcçdfgğhjklmnprsştvyz]+", "abece", "N"),
    ),
    citation_endings=(("V", "mak"), ("V", "mek")),
    inside_names=("PSS3S", "PSS3P", "PL"),
    tag_synonyms=(
        # A copula may be asked for before the person, where the standard word has it after: -ler-di, -im-dir.
        (r"^(V;.*);(COP[.A-Z]*);3PL$", r"\1;3PL;\2"),
        (r";COP;([12]SG|[123]PL)$", r";\1;COP"),
        # Only a verb is tagged for the silent third person.
        (r"^((?:N|ADJ|PRO|PART|NUM);(?!.*\bV\.).*?);?3SG$", r"\1"),
    ),
)
