"""The figures of Çöltekin (2006), chapter 3."""

# Table 3.1: the least, mean and most in a recording session, and the total. CDS is child-directed speech.
SESSIONS = {
    "Utterances": (95, 469, 1190, 23932),
    "Utterances in CDS": (37, 200, 500, 10206),
    "Utterances by children": (58, 269, 690, 13726),
    "Words in CDS": (91, 655, 1806, 33450),
    "Nouns in CDS": (33, 243, 627, 12389),
    "Verbs in CDS": (30, 179, 507, 9142),
    "Other words in CDS": (28, 233, 672, 11919),
    "Morphemes in those nouns": (55, 402, 985, 20734),
    "Uninflected nouns": (11, 108, 338, 5542),
    "Inflected nouns": (20, 132, 326, 6762),
    "Syllables in those nouns": (200, 1494, 4207, 76238),
}

# Section 3.4.
DATA = {
    "Recording sessions": 51,
    "Noun tokens": 12389,
    "Distinct root forms": 885,
    "Training tokens": 11000,
    "Held-out tokens": 1389,
    "Nouns to generate": 500,
}

# Table 3.2, as (roots, inflections).
SIZES = {"reference": (857, 150), "morpheme": (857, 149), "syllable": (769, 102)}
MATCHES = {
    ("exact", "reference", "morpheme"): (857, 145),
    ("exact", "morpheme", "syllable"): (661, 58),
    ("loose", "morpheme", "syllable"): (746, 100),
    ("meaning", "reference", "morpheme"): (857, 145),
    ("meaning", "morpheme", "syllable"): (696, 82),
}

# Sections 3.5.1 and 3.5.2: the (roots, inflections) that each pass adds.
PASSES = {"morpheme": [(841, 147), (16, 2), (0, 0)], "syllable": [(753, 82), (16, 17), (0, 3), (0, 0)]}

# Section 3.5.3.
RECOGNISED = {"morpheme": 97.6, "syllable": 63.4}
PARSES = {"morpheme": 1.13, "syllable": 1.13}
FORMS = {"morpheme": 6.02, "syllable": 5.62}
SAME_BEST_FORM = 62.0

# Table B.1, as form:meaning:weight.
_TOP = {
    "morpheme": """
        zaman:time:1.0000 sen:you:1.0000 o:he/she/it:1.0000 lar:plural:1.0000 ben:I:1.0000
        başka:other:1.0000 a:dative:1.0000 n:pos2s:0.9999 in:genitive:0.9999 ler:plural:0.9998
        anne:mother:0.9996 baba:father:0.9982 kedi:cat:0.9980 da:locative:0.9967 i:accusative:0.9966
        ev:house:0.9966 bu:this:0.9958 köpek:dog:0.9950 nu:accusative:0.9944 ban:I:0.9924 san:you:0.9921
        e:dative:0.9904 nlar:plural:0.9897 çocuk:child:0.9888 im:pos1s:0.9856 ütü:iron:0.9799
        birşey:something:0.9791 balık:fish:0.9791 kuş:bird:0.9769 kız:girl:0.9749 de:locative:0.9736
        resim:picture:0.9712 yer:place:0.9679 ı:accusative:0.9605 ya:dative:0.9583 su:water:0.9580
        can:life:0.9540 im:pos1s:0.9524 yemek:food:0.9496 araba:car:0.9461 tane:piece:0.9423
        top:ball:0.9406 kurt:wolf/worm:0.9392 biz:we:0.9288 oyun:game:0.9224 ı:accusative:0.9151
        u:accusative:0.9111 le:instrumental:0.8893 şu:that:0.8851 bur:here:0.8726
    """,
    "syllable": """
        zaman:time:1.0000 sen:you:1.0000 o:he/she/it:1.0000 na:dative:1.0000 ben:I:1.0000
        başka:other:1.0000 lar:plural:0.9999 se:you:0.9997 nin:genitive:0.9992 nu:accusative:0.9963
        sa:you:0.9929 ba:I:0.9928 kedi:cat:0.9867 ler:plural:0.9856 köpek:dog:0.9845 da:locative:0.9772
        birşey:something:0.9758 ütü:iron:0.9740 ev:house:0.9694 resim:picture:0.9693 baba:father:0.9681
        an:mother:0.9652 nen:pos2s:0.9574 su:water:0.9569 de:locative:0.9545 anne:mother:0.9527
        balık:fish:0.9519 kuş:bird:0.9472 çocuk:child:0.9443 yemek:food:0.9433 tane:piece:0.9394
        kız:girl:0.9367 bu:this:0.9319 on:he/she/it:0.9314 kurt:wolf/worm:0.9269 bun:this:0.9106
        le:instrumental:0.8969 be:I:0.8738 bur:here:0.8726 biz:we:0.8667 bugün:today:0.8606
        nun:genitive:0.8514 şu:that:0.8487 araba:car:0.8426 yer:place:0.8409 nim:pos1s:0.8338
        len:instrumental:0.8218 ni:accusative:0.8196 bebek:baby:0.8165 oyun:game:0.8004
    """,
}
TOP = {unit: [item.split(":") for item in text.split()] for unit, text in _TOP.items()}
