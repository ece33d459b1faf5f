"""Stated limits. Past one, the input is refused with `LimitError`."""

WORD_LETTERS = 200
TABLE_WORDS = 500_000
"""Distinct rows that the lattice learner takes."""
INPUT_TOKENS = 60
NESTING = 100
"""Depth of a category or logical form as written."""
CATEGORY_SIZE = 1_000
"""Atoms in a category that `@X` builds."""
TERM_DEPTH = 250
TERM_SIZE = 100_000
"""Depth and size of a logical form once reduced, and the steps that one reduction may take."""
CHART_EDGES = 400_000
"""Ways of combining constituents in one input's packed chart."""
CATEGORY_PAIRS = 300_000
"""Distinct pairs of categories that the rules are tried on for one input."""
EXPANDED_LEAVES = 60_000_000
"""Derivations of one input, partial ones too, times its tokens, where CCGlab's arithmetic needs each one."""
LISTED_MEANINGS = 200_000
CUT_PLACES = 300
"""Places at which one input's written words may be cut."""
RAISED_RULE_PAIRS = 1_000_000
"""Pairs of type-raising rules that merging may compare."""
GENERATION_PAIRS = 300_000
"""Pairs of signs that generating from one logical form may try."""
GENERATED_PHRASES = 1_000
SYLLABLE_CLUSTERINGS = 1_000
"""Ways in which one word's syllables join into the entries of Çöltekin's learner."""
VECTOR_DIMENSIONS = 10_000
TABLE_LINES = 3_000_000
LINE_LETTERS = 20_000_000
