"""The model printed: as a CCG lexicon, as a transducer, as a list of allomorphs, and as paradigms."""
