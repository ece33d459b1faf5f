"""Our learner: morphemes and their meanings from (lemma, tags, form) rows, with no corpus."""
