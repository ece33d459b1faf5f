"""Learn morphemes with their meanings as a probabilistic Combinatory Categorial Grammar."""

__version__ = "0.1.0"
