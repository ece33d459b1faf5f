"""The learner of Üstün (2017): split words by their vectors, generate a lexicon, train its weights."""
