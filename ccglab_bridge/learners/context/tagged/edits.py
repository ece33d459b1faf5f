"""How forms become lemmas: `kitabı` gives `kitap` by "cut `bı`, add `p`", and `gesagt` loses a prefix."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ccglab_bridge.learners.arrays import Indices, picked, stretches
from ccglab_bridge.learners.context.text_keys import Keys, Pieces, Texts, paired

_LEAST_STEM = 3


class Edit(NamedTuple):
    prefix: str
    cut: int
    """How many letters."""
    add: str


class Edits:
    """For lemma `i`, that of the form `word[i]`."""

    def __init__(self, forms: Sequence[str], of_forms: Texts, word: Indices, lemmas: Sequence[str]) -> None:
        self._forms, self._lemmas = picked(forms, word), lemmas
        self.of_lemmas = of_lemmas = Texts.of(lemmas)
        found = map(str.find, self._forms, [lemma[:_LEAST_STEM] for lemma in lemmas])
        self.start: Indices = np.fromiter(found, np.intp, len(word)).clip(0) * (
            of_lemmas.sizes >= _LEAST_STEM
        )
        self._kept = _shared_letters(of_forms, word, self.start, of_lemmas)
        self.cut_size = of_forms.sizes[word] - self.start - self._kept
        self.cut: Pieces = of_forms.tails(self.cut_size, word)
        self.add: Pieces = of_lemmas.after(self._kept)
        self.keys: Keys = paired(paired(of_forms.heads(self.start, word).keys, self.cut.keys), self.add.keys)

    def edit(self, at: int) -> Edit:
        return Edit(
            self._forms[at][: self.start[at]], int(self.cut_size[at]), self._lemmas[at][self._kept[at] :]
        )


def _shared_letters(forms: Texts, word: Indices, start: Indices, lemmas: Texts) -> Indices:
    most: Indices = np.minimum(forms.sizes[word] - start, lemmas.sizes)
    owner, at = stretches(np.zeros_like(most), most)
    differ = (
        forms.letters[(forms.starts[word] + start)[owner] + at] != lemmas.letters[lemmas.starts[owner] + at]
    )
    np.minimum.at(most, owner[differ], at[differ])
    return most
