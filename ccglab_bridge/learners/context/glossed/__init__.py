"""The candidate glosses of a word, for a model that learned from glossed text."""
