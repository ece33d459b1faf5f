"""Çöltekin (2006): Bayesian learning of a CCG lexicon from morphemes or from syllables."""
