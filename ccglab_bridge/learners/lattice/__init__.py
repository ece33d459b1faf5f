"""Our learner: one model of words, which analyses and generates.

    P(lemma, tags, form) = P(lemma, class) · P(tags | class) · P(form | lemma, tags)

`lemmas` holds the first factor, `morphotactics` the second and `inflect` the third. `align` cuts the
training words that all three learn from, `analyze` searches the product for a given form, `memory` puts
the attested words above it, and `export` prints it as a grammar or a transducer.
docs/lattice.md has the equations.
"""
