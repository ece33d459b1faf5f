"""A toy language in which only the sentence tells an accusative from a possessive, both `-i`."""

import random

NOUNS = {
    "ev": "house",
    "el": "hand",
    "dil": "tongue",
    "tel": "wire",
    "gem": "bit",
    "sel": "flood",
    "fil": "elephant",
}
VERBS = {"sev": "love", "bil": "know", "sil": "wipe"}


def clause(noun, verb, owned, plural):
    """Each word as its morphemes, gloss, lemma, part of speech and features."""
    stem, gloss = (f"{noun}-ler", f"{NOUNS.get(noun, noun)}-PL") if plural else (noun, NOUNS.get(noun, noun))
    number = "Number=Plur" if plural else "Number=Sing"
    if owned:
        opening = ("onun", "his", "o", "PRON", "Case=Gen")
        thing = (f"{stem}-i", f"{gloss}-POSS", noun, "NOUN", f"Case=Nom|{number}|Person[psor]=3")
    else:
        opening = ("biz", "we", "biz", "PRON", "Case=Nom")
        thing = (f"{stem}-i", f"{gloss}-ACC", noun, "NOUN", f"Case=Acc|{number}")
    action = (f"{verb}-di", f"{VERBS[verb]}-PST", verb, "VERB", "Tense=Past")
    return [opening, thing, action, (".", ".", ".", "PUNCT", "_")]


def clauses(count=90):
    """The plural of the last noun never occurs."""
    draw = random.Random(1)
    nouns = draw.choices(list(NOUNS), [16, 8, 4, 2, 1, 1, 2], k=count)
    return [
        clause(noun, draw.choice(list(VERBS)), draw.random() < 0.5, noun != "fil" and draw.random() < 0.4)
        for noun in nouns
    ]


def conllu(sentences):
    blocks = []
    for number, words in enumerate(sentences, 1):
        forms = [word[0].replace("-", "") for word in words]
        lines = [f"# sent_id = {number}", f"# text = {' '.join(forms[:-1])}."]
        for at, (form, (_, _, lemma, upos, feats)) in enumerate(zip(forms, words, strict=True), 1):
            head, relation, note = (0, "root", "SpaceAfter=No") if upos == "VERB" else (3, "dep", "_")
            lines.append(f"{at}\t{form}\t{lemma}\t{upos}\tx\t{feats}\t{head}\t{relation}\t_\t{note}")
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


def toolbox(sentences, segmented):
    blocks = []
    for words in sentences:
        morphemes, glosses = (" ".join(word[tier] for word in words) for tier in (0, 1))
        blocks.append(
            f"\\t {morphemes.replace('-', '')}\n" + f"\\m {morphemes}\n" * segmented + f"\\g {glosses}\n\n"
        )
    return "".join(blocks)
