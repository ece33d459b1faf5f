"""Learning a grammar of whole sentences, morphemes included, from sentences and their meanings."""
