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
