"""The figures that Üstün (2017) prints. Each triple is nouns, verbs, total."""

# Table 4.4: forms, roots, and forms with four, three, two and one suffixes. For the test set it prints
# 480 nouns and 102 verbs with one suffix; only 380 and 2 agree with its other cells and section 6.1.
TRAINING_SET = (
    (3808, 760, 4568),
    (1353, 260, 1613),
    (0, 10, 10),
    (852, 170, 1022),
    (1805, 468, 2273),
    (1151, 112, 1263),
)
TEST_SET = ((380, 120, 500), (311, 90, 401), (0, 4, 4), (83, 31, 114), (165, 83, 248), (132, 2, 134))

# Table 6.1 prints a total of 374, but 263 + 101 and 72.80% of 500 are both 364.
WORDS = (380, 120, 500)
CORRECT = (263, 101, 364)
ACCURACY = (69.21, 84.16, 72.80)

# Table 6.2.
FUNCTIONS = (694, 236, 930)
PREDICTED_FUNCTIONS = (535, 236, 987)
CORRECT_FUNCTIONS = (535, 210, 745)
PRECISION = (73.48, 81.08, 75.48)
RECALL = (77.08, 88.98, 80.10)
F_SCORE = (74.94, 84.81, 77.42)

# Sections 4.1 and 6.2.
CORPUS_TOKENS = 361_000_000
ROOT_ENTRIES = 1793
SUFFIX_ENTRIES = 3272
SUBSTRINGS = 298
TRUE_MORPHEMES = 144
POSITIVE_ENTRIES = 288

# List 5.5.
KEPT_SPLITS = (
    "araba-lar-ı-mın",
    "araba-lar-ım-ın",
    "araba-lar-ımı-n",
    "araba-ları-m-ın",
    "araba-ları-mı-n",
    "araba-larım-ı-n",
)

# Table 6.3: suffix, function and weight.
TOP_ENTRIES = (
    ("-tı", "past", 15.77),
    ("-sı", "possessive3s", 14.18),
    ("-yor", "progressive", 12.88),
    ("-lar", "plural", 12.79),
    ("-dı", "past", 12.7),
    ("-larımız", "plural", 12.51),
    ("-nin", "genitive", 12.48),
    ("-acak", "future", 12.39),
    ("-yo", "progressive", 12.32),
    ("-ıyo", "progressive", 11.98),
    ("-ları", "plural", 11.73),
    ("-ıyor", "progressive", 11.65),
    ("-ar", "perfective", 11.24),
    ("-mız", "possessive1p", 10.95),
    ("-la", "plural", 10.52),
    ("-sı", "possessive3s", 10.36),
    ("-lar", "agreement3p", 10.17),
    ("-a", "dative", 10.11),
    ("-ımız", "possessive1p", 10.1),
    ("-larımız", "plural", 9.88),
    ("-ler", "plural", 9.8),
    ("-ndan", "ablative", 9.37),
    ("-le", "plural", 8.96),
    ("-dan", "ablative", 8.94),
    ("-lerim", "plural", 8.75),
    ("-e", "dative", 8.7),
    ("-zi", "future", 8.66),
    ("-im", "possessive1s", 8.29),
    ("-mıyo", "negative", 8.16),
    ("-den", "ablative", 8.14),
    ("-mı", "negative", 8.08),
    ("-larını", "possessive3s", 7.92),
    ("-k", "agreement1p", 7.75),
    ("-üm", "possessive1s", 7.72),
    ("-ma", "past", 7.71),
    ("-rsun", "agreement2s", 7.71),
    ("-da", "locative", 7.66),
    ("-nın", "past", 7.58),
    ("-na", "dative", 7.42),
    ("-du", "past", 7.29),
)
