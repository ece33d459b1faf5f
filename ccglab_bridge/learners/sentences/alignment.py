"""Which token says what, by expectation maximisation over each sentence's forest.

A token is passed over at a rate of its own, is a cue at the rate that its host has for it, or says a sense
with the chance that `saying` gives. It starts from how tokens and constants correlate. Orders and cues are
learned only after some rounds, since they would confirm whatever the start had wrong.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.learners.arrays import Indices
from ccglab_bridge.learners.sentences.counting import Doubles, Tally, paired
from ccglab_bridge.learners.sentences.forests import NO_ROOT, Forests, Host
from ccglab_bridge.learners.sentences.kinds import SENTENCE
from ccglab_bridge.learners.sentences.saying import SayingModel, SayingRows

POSSIBLE = 0.2
"""The expected count from which a lexeme or a frame is worth trying."""
_ROUNDS, _PLAIN_ROUNDS = 10, 3
_STEP = 0.7
"""Not a whole step at a time, or uses that count on each other would take turns."""
_FIRST_ODDS, _FIRST_CUE_ODDS = 10.0, 0.3
_LEAST_CORRELATION = 0.05
_UNSEEN_EMPTY = 0.3
_AS_CUE = 0.2
"""How much a token's being a cue says of its being passed over anywhere."""
_CUE_DISCOUNT, _OTHER_HOSTS = 0.5, 3.0
_MOST_CONTENT = 4.0
_NEGLIGIBLE, _NEARLY_ALL = 1e-3, 0.9
_MOST_DECISIONS = 20


class Cue(NamedTuple):
    seen: float
    rate: float


class TokenAlignment(NamedTuple):
    """Expected counts, without the negligible ones."""

    rows: SayingRows
    counts: Doubles
    cues: dict[tuple[str, Host], Cue]
    empty: dict[str, float]
    """How often each root is passed over."""
    phrases: float
    """How many chances there were for that."""


def _correlation(first: Indices, second: Indices, sentence: Indices) -> Doubles:
    """For each row, the phi coefficient of its two keys over the sentences."""

    def share_with(key: Indices) -> Doubles:
        once = np.unique(paired(key, sentence), return_index=True)[1]
        return np.asarray(np.bincount(key[once])[key] / (sentence.max(initial=0) + 2))

    both, one, other = share_with(paired(first, second)), share_with(first), share_with(second)
    phi = (both - one * other) / np.sqrt(one * (1 - one) * other * (1 - other))
    return np.asarray(phi.clip(_LEAST_CORRELATION))


def _cue_rates(counts: Doubles, hosts: Doubles) -> Doubles:
    return np.asarray((counts - _CUE_DISCOUNT).clip(0) / (hosts + _OTHER_HOSTS))


class _Aligner:
    def __init__(self, forests: Forests) -> None:
        self._forests, saying, cueing = forests, forests.saying, forests.cueing
        counts, kinds = (
            np.array([each.count for each in forests.sentences]),
            defaultdict[Category, float](float),
        )
        tokens = []
        for number, each in enumerate(forests.sentences):
            tokens += [(number, forests.roots[each.tokens[at].root]) for at in each.positions()]
            for tree in each.fillers():
                kinds[forests.kinds.of(tree, each)] += each.count
        self._phrases = sum(kinds.values())
        kinds[SENTENCE] = max(kinds[SENTENCE], counts.sum())
        self._hosts = np.array([kinds[each.kind] for each in forests.hosts])[cueing.role]
        self._rows = SayingRows(
            saying.role, saying.root, forests.uses, forests.sites, [*forests.senses], [*forests.roots], counts
        )
        self._model = SayingModel(self._rows)
        self._cues = Tally(paired(cueing.role, cueing.root), cueing.sentence)
        # A root is counted over the rows of saying, those of cueing, and one more for each token.
        sentence, root = np.array(tokens, dtype=np.intp).reshape(-1, 2).T
        self._seen, self._root = counts[sentence], np.concatenate([saying.root, cueing.root, root])
        self._roots = Tally(self._root, np.concatenate([saying.sentence, cueing.sentence, sentence]))

    def run(self) -> TokenAlignment:
        rows, model = self._forests.saying, self._model
        correlations = [_correlation(key, rows.root, rows.sentence) for key in (model.content, model.family)]
        no_cues = np.zeros(len(self._hosts))
        said, cued = self._forests.counts(
            model.first_chances(_FIRST_ODDS * np.maximum(*correlations)), no_cues
        )
        for number in range(1, _ROUNDS):
            saying, cueing = self._odds(said, cued, with_orders=number > _PLAIN_ROUNDS)
            starts_cues = number == _PLAIN_ROUNDS
            new_said, new_cued = self._forests.counts(
                saying, no_cues + _FIRST_CUE_ODDS if starts_cues else cueing
            )
            said += _STEP * (new_said - said)
            cued += (1 if starts_cues else _STEP) * (new_cued - cued)
        # Rounded, so that the result is the same on every machine.
        return self._result(self._decided(said.round(6), saying, cueing), cued.round(6))

    def _decided(self, said: Doubles, saying: Doubles, cueing: Doubles) -> Doubles:
        """Where nothing tells which token says a piece, the likeliest use is taken, and then the next."""
        rows, counts = self._forests.saying, self._rows.sentence_counts
        lexeme = paired(self._model.content, rows.root)
        scattered = said * (np.bincount(lexeme, said)[lexeme] <= POSSIBLE)
        is_lost = (np.bincount(rows.sentence, scattered, len(counts)) > _NEARLY_ALL * counts)[rows.sentence]
        for _ in range(_MOST_DECISIONS):
            share = said / counts[rows.sentence]
            undecided = np.flatnonzero(is_lost & (share > _NEGLIGIBLE) & (share < _NEARLY_ALL))
            if not len(undecided):
                break
            undecided = undecided[np.argsort(-share[undecided], kind="stable")]
            saying[undecided[np.unique(rows.sentence[undecided], return_index=True)[1]]] /= _NEGLIGIBLE**2
            said = np.where(is_lost, self._forests.counts(saying, cueing)[0].round(6), said)
        return said

    def _empty(self, said: Doubles, cued: Doubles) -> Doubles:
        """What each row adds to how often its root is passed over."""
        return np.concatenate([-said, (_AS_CUE - 1) * cued, self._seen])

    def _odds(self, said: Doubles, cued: Doubles, with_orders: bool) -> tuple[Doubles, Doubles]:
        """Of each row of saying and of cueing, against its token's being passed over."""
        passing = (self._roots(self._empty(said, cued)) + _UNSEEN_EMPTY) / self._phrases
        # Most words either nearly always say something or nearly never do.
        spoken = self._roots(np.concatenate([said, 0 * cued, 0 * self._seen]))
        unspoken = self._roots(self._empty(said, 0 * cued))
        content = np.sqrt(((spoken + 1) / (unspoken + 1)).clip(max=_MOST_CONTENT))
        of_token = np.where(self._rows.root == NO_ROOT, 1, (content / passing)[: len(said)])
        cueing = _cue_rates(self._cues(cued), self._hosts) / passing[len(said) : len(said) + len(cued)]
        return self._model.chances(said, with_orders) * of_token, cueing

    def _result(self, said: Doubles, cued: Doubles) -> TokenAlignment:
        rows, cueing, hosts = self._rows, self._forests.cueing, list(self._forests.hosts)
        cue = paired(cueing.role, cueing.root)
        first, counts = np.unique(cue, return_index=True)[1], np.bincount(cue, cued).astype(np.float64)
        cues = {
            (rows.roots[cueing.root[row]], hosts[cueing.role[row]]): Cue(float(count), float(rate))
            for row, count, rate in zip(first, counts, _cue_rates(counts, self._hosts[first]), strict=True)
            if rate
        }
        empty = np.bincount(self._root, self._empty(said, cued), len(rows.roots)).clip(0).tolist()
        kept = said > _NEGLIGIBLE
        used = rows._replace(use=rows.use[kept], root=rows.root[kept])
        return TokenAlignment(
            used, said[kept], cues, dict(zip(rows.roots, empty, strict=True)), self._phrases
        )


def align(forests: Forests) -> TokenAlignment:
    return _Aligner(forests).run()
