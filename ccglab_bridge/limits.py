"""Every stated limit. Past one, the input is refused with `LimitError`."""

WORD_LETTERS = 200
INPUT_TOKENS = 60
NESTING = 100
