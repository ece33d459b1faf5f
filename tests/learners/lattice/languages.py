"""Small made-up languages, one for each kind of morphology."""

import random
from functools import cache
from itertools import product

from ccglab_bridge.data.rows import Row
from ccglab_bridge.learners.lattice.learn import learn


def roots(count, vowels="aiu"):
    """Distinct CVCVC roots."""
    draw, consonants = random.Random(count), "bdgklmnprst"
    made = {}
    while len(made) < count:
        made["".join(draw.choice(letters) for letters in (consonants, vowels) * 2 + (consonants,))] = None
    return list(made)


def agglutinating():
    """Vowel harmony, a silent singular and nominative, and p softening before a vowel."""
    rows = []
    for number, root in enumerate(roots(40, "aı")):
        for (count, plural), (owner, possessive), (case, ending) in product(
            {"SG": "", "PL": "lar"}.items(),
            {"": "", "PSS1P": "ımız"}.items(),
            {"NOM": "", "DAT": "a", "LOC": "da", "ABL": "dan"}.items(),
        ):
            lemma, suffixes = (
                root[:-1] + "p" if number % 3 == 0 else root.replace("b", "z"),
                plural + possessive + ending,
            )
            form = (lemma[:-1] + "b" if lemma[-1] == "p" and suffixes[:1] in ("a", "ı") else lemma) + suffixes
            front = str.maketrans("aı", "ei") if number % 2 else {}
            tags = ";".join(filter(None, ["N", case, count, owner]))
            rows.append(Row(lemma.translate(front), tags, form.translate(front)))
    return rows


def prefixing():
    """Subject prefixes that fuse person and number, then tense, and a negative word."""
    subjects = {"1;SG": "ni", "1;PL": "tu", "2;SG": "ku", "2;PL": "mo", "3;SG": "ya", "3;PL": "we"}
    return [
        Row(root, f"V;{tense};{subject};{polarity}", negative + person + time + root)
        for root, (subject, person), (tense, time), (polarity, negative) in product(
            roots(20),
            subjects.items(),
            {"PST": "le", "FUT": "ta"}.items(),
            {"POS": "", "NEG": "hasi "}.items(),
        )
    ]


def ablauting():
    """A citation ending, a circumfix, and a past that only changes the stem's last vowel."""
    return [
        row
        for root in roots(60, "ai")
        for row in (
            Row(root + "en", "V;PRS;3", root + "es"),
            Row(root + "en", "V.PTCP;PST", "ge" + root + "et"),
            Row(root + "en", "V;PST;3", root[:3] + {"a": "u", "i": "o"}[root[3]] + root[4]),
        )
    ]


def templatic():
    """Three consonants in a pattern of vowels."""
    patterns = {"V;PST": "{}a{}a{}a", "V;PRS": "ya{}{}u{}u", "V;PST;PASS": "{}u{}i{}a"}
    return [
        Row("{}a{}a{}a".format(*root[::2]), tags, pattern.format(*root[::2]))
        for root, (tags, pattern) in product(roots(60), patterns.items())
    ]


def reduplicating():
    return [
        row
        for root in roots(50)
        for row in (
            Row(root, "N;SG", root),
            Row(root, "N;PL", f"{root}-{root}"),
            Row(root, "N;DIM", root[:2] + root),
        )
    ]


def two_declensions():
    """Every third noun has other cases, which nothing in its letters shows."""
    cases = {
        "DAT": ("ma", "se"),
        "LOC": ("di", "ru"),
        "ABL": ("lo", "na"),
        "GEN": ("pe", "vi"),
        "INS": ("gu", "to"),
    }
    return [
        Row(root, f"N;{count};{case}", root + plural + endings[number % 3 == 0])
        for number, root in enumerate(roots(150))
        for (count, plural), (case, endings) in product({"SG": "", "PL": "ok"}.items(), cases.items())
    ]


LANGUAGES = {each.__name__: each for each in (agglutinating, prefixing, ablauting, templatic, reduplicating)}


def split(rows):
    """Training rows, other rows of the same lemmas, and the rows of lemmas that training lacks."""
    new = {row.lemma for row in rows[-len(rows) // 8 :]}
    known = [row for row in rows if row.lemma not in new]
    random.Random(1).shuffle(known)
    cut = min(250, len(known) * 3 // 4)
    return known[:cut], known[cut:][:30], [row for row in rows if row.lemma in new][:30]


@cache
def trained(language):
    training, held_out, new = split(LANGUAGES[language]())
    return learn(training), held_out, new
