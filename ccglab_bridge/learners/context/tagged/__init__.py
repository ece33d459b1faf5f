"""The candidate lemmas and tags of a word, for a model that learned from a treebank."""
