"""Phrases that messages and views share."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 entry`, `3,272 entries`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
