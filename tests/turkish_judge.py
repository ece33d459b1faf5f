# ruff: noqa: T201
"""A rule-based inflector of regular Turkish, to judge the ready model. It shares nothing with the product.

`python -m tests.turkish_judge [dev|test] [MODEL]` prints a model's scores and some of its errors.
The lemma lists are model-labelled. Choose on DEV; TEST is for the reported figure.
"""

import sys
from itertools import product
from typing import NamedTuple

VOWELS, VOICELESS = "aıoueiöü", "fstkçşhp"
PERSONS = ("1SG", "2SG", "3SG", "1PL", "2PL", "3PL")
COPULAS = ("COP.PST", "COP.INFR", "COP.COND")
CASES = ("NOM", "ACC", "DAT", "LOC", "ABL", "GEN", "INS")
POSSESSORS = ("PSS1S", "PSS2S", "PSS3S", "PSS1P", "PSS2P", "PSS3P")
SHORT_VERBS_IN_IR = ("al", "bil", "bul", "dur", "gel", "gör", "kal", "ol", "öl", "san", "var", "ver", "vur")
DEV = {
    "V": "oku başla iste konuş yaşa üşü kutla benze alış uğraş hatırla inan çürü kullan gel yap söyle üşüt",
    "N": "masa defter bardak ütü öğrenci orman doktor müdür dolap kaşık yüzük uyku sözcük tepsi ev kumaş",
}
TEST = {
    "V": "ağla dene acı kuru öde susa ulaş yerleş beğen savun tüken kokla sürü eleştir kıskan titre bil iç",
    "N": "elma ayna tilki sürü havlu tiyatro bulvar şeker balkon peynir tavuk gömlek çorap amaç güneş tül",
}


class Cell(NamedTuple):
    lemma: str
    tags: str
    form: str


def low(word):
    return "a" if [letter for letter in word if letter in VOWELS][-1] in "aıou" else "e"


def high(word):
    return "ıuiü"[VOWELS.index([letter for letter in word if letter in VOWELS][-1]) // 2]


def add(word, ending, buffer=""):
    """`2` is the two-way vowel, `4` the four-way one, and `d` hardens. `buffer` parts two vowels."""
    if word[-1] in VOWELS:
        word += buffer
    for sign in ending:
        hard = sign == "d" and word[-1] in VOICELESS
        word += low(word) if sign == "2" else high(word) if sign == "4" else "t" if hard else sign
    return word


def softened(word):
    if sum(letter in VOWELS for letter in word) == 1:
        return word
    return word[:-1] + {"p": "b", "ç": "c", "k": "ğ"}.get(word[-1], word[-1])


def personal(word, person, short):
    if person in ("3SG", "3PL"):
        return word if person == "3SG" else add(word, "l2r")
    if short:
        return add(word, {"1SG": "m", "2SG": "n", "1PL": "k", "2PL": "n4z"}[person])
    if person in ("1SG", "1PL"):
        return add(softened(word), "4m" if person == "1SG" else "4z", "y")
    return add(word, "s4n" if person == "2SG" else "s4n4z")


def copular(word, copula):
    return add(word, {"COP.PST": "d4", "COP.INFR": "m4ş", "COP.COND": "s2"}[copula], "y")


def tensed(stem, tense, lemma, negative):
    if tense == "PROG":
        return add(stem[:-1] if stem[-1] in VOWELS else stem, "4yor")
    if tense == "HAB":
        if negative or stem[-1] in VOWELS:
            return stem + ("z" if negative else "r")
        short = stem == lemma and sum(letter in VOWELS for letter in stem) == 1
        return add(stem, "2r" if short and stem not in SHORT_VERBS_IN_IR else "4r")
    if tense in ("FUT", "OPT"):
        return add(stem, "2c2k" if tense == "FUT" else "2", "y")
    return add(stem, {"PST": "d4", "INFR": "m4ş", "IPFV": "m2kt2", "OBLIG": "m2l4", "COND": "s2"}[tense])


def verb_cells(lemma):
    stems = {
        "V": lemma,
        "V;NEG": add(lemma, "m2"),
        "V;POT": add(lemma, "2bil", "y"),
        "V;POT;NEG": add(lemma, "2m2", "y"),
    }
    tenses = ("PST", "INFR", "FUT", "HAB", "PROG", "IPFV", "OBLIG", "COND", "OPT")
    for (head, stem), tense, person in product(stems.items(), tenses, PERSONS):
        base = tensed(stem, tense, lemma, "NEG" in head)
        form = personal(base, person, tense in ("PST", "COND"))
        if tense == "HAB" and "NEG" in head and person in ("1SG", "1PL"):
            form = stem + "m" if person == "1SG" else add(stem, "y4z")
        elif (tense, person) == ("OPT", "1PL"):
            form = add(base, "l4m")
        yield Cell(lemma, f"{head};{tense};{person}", form)
        barred = {"PST": "COP.INFR", "COND": "COP.COND", "OPT": "COP.COND"}.get(tense)
        for copula in (each for each in COPULAS if each != barred):
            if person == "3PL":
                yield Cell(lemma, f"{head};{tense};3PL;{copula}", copular(add(base, "l2r"), copula))
            else:
                form = personal(copular(base, copula), person, copula != "COP.INFR")
                yield Cell(lemma, f"{head};{tense};{copula};{person}", form)
    for head in ("V", "V;NEG"):
        for person, ending in {"2SG": "", "3SG": "s4n", "2PL": "4n", "3PL": "s4nl2r"}.items():
            yield Cell(lemma, f"{head};IMP;{person}", add(stems[head], ending, "y" * (person == "2PL")))


def possessed(word, possessor, plural):
    if possessor == "PSS3P":
        return add(word, "4" if plural else "l2r4")
    if possessor == "PSS3S":
        return add(softened(word), "4", "s")
    ending = {"PSS1S": "m", "PSS2S": "n", "PSS1P": "m4z", "PSS2P": "n4z"}[possessor]
    return add(word, ending) if word[-1] in VOWELS else add(softened(word), "4" + ending)


def declined(word, case, third_person):
    if case in ("NOM", "INS"):
        return word if case == "NOM" else add(word, "l2", "y")
    if case in ("LOC", "ABL"):
        return add(word, "d2" if case == "LOC" else "d2n", "n" * third_person)
    buffer = "n" if third_person or case == "GEN" else "y"
    return add(softened(word), {"ACC": "4", "DAT": "2", "GEN": "4n"}[case], buffer)


def noun_cells(lemma):
    for number, possessor, case in product(("SG", "PL"), ("", *POSSESSORS), CASES):
        word = add(lemma, "l2r") if number == "PL" else lemma
        word = possessed(word, possessor, number == "PL") if possessor else word
        word = declined(word, case, possessor.startswith("PSS3"))
        tags = ";".join(filter(None, ("N", number, possessor, case)))
        yield Cell(lemma, tags, word)
        if case not in ("NOM", "LOC", "ABL") or possessor not in ("", "PSS1P", "PSS3S"):
            continue
        yield Cell(lemma, f"{tags};COP", add(word, "d4r"))
        for copula, person in product(("", *COPULAS), PERSONS):
            if copula or person[0] != "3" or (person == "3PL" and case != "NOM"):
                form = personal(copular(word, copula) if copula else word, person, copula in COPULAS[::2])
                yield Cell(lemma, ";".join(filter(None, (tags, copula, person.replace("3SG", "")))), form)


def cells(lemmas, part_of_speech):
    """Whole paradigms: `cells(DEV, "V")`."""
    paradigm = verb_cells if part_of_speech == "V" else noun_cells
    return [cell for lemma in lemmas[part_of_speech].split() for cell in paradigm(lemma)]


def errors(model, wanted):
    """The cells that `model` generates wrongly, and those that it does not analyse within five answers."""
    generated, analysed = [], []
    for cell in wanted:
        forms = [each.form for each in model.generate(cell.lemma, cell.tags)]
        if forms != [cell.form]:
            generated.append((cell, forms))
        readings = [(each.lemma, each.tags) for each in model.analyze(cell.form, best=5)]
        if (cell.lemma, cell.tags) not in readings:
            analysed.append((cell, readings[:2]))
    return generated, analysed


def main(part="dev", name="turkish"):
    from ccglab_bridge import load_model

    model = load_model(name)
    for part_of_speech in "VN":
        wanted = cells({"dev": DEV, "test": TEST}[part], part_of_speech)
        for task, wrong in zip(("generated", "analysed"), errors(model, wanted), strict=True):
            print(f"{part_of_speech} {task}: {100 - 100 * len(wrong) / len(wanted):.2f}% of {len(wanted)}")
            for cell, got in wrong[:: len(wrong) // 20 + 1] if part == "dev" else ():
                print("   ", *cell, got)


if __name__ == "__main__":
    main(*sys.argv[1:])
