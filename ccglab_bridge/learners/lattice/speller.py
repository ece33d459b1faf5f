"""Building a form from its morphemes: the stem letter by letter, then each affix's shape and vowels."""

from collections import defaultdict
from collections.abc import Iterator
from math import exp
from operator import itemgetter
from typing import NamedTuple, TypeVar

from ccglab_bridge.learners.lattice.choices import Chooser, Question
from ccglab_bridge.learners.lattice.edits import spell
from ccglab_bridge.learners.lattice.inventory import Slot, site_of
from ccglab_bridge.learners.lattice.questions import WORD_END, Questions, Request
from ccglab_bridge.learners.lattice.sounds import HIDDEN_VOWEL
from ccglab_bridge.learners.lattice.words import Word, with_copies

State = TypeVar("State")

BEAM = 6
MARGIN = 7.0
"""A draft whose log probability is this far below the best is dropped."""
ONSET_WEIGHT = 0.5
"""The suffix's own choice weighs the same evidence again."""
_WRONG_ONSET = -9.0


class _Draft(NamedTuple):
    text: str
    history: tuple[str, ...]
    onsets: dict[str, float] | None
    """The stem was chosen before its suffix: what each way of beginning one costs, until one has begun."""


def teach(questions: Questions, words: list[Word]) -> Chooser:
    """Fit the choices that spell each of `words`."""
    from ccglab_bridge.learners.lattice.lessons import Lessons

    lessons, inventory, sounds = Lessons(), questions.inventory, questions.sounds
    for word in words:
        request, actions, lemma = questions.request(word.lemma, word.tags), word.actions, word.lemma
        frame = request.frame
        onset = _onset(sounds.shape(word.suffixes[0].text) if word.suffixes else "")
        if weight := lessons.worth((frame.name, request.shape[-1]), onset):
            lessons.add(questions.onset(request), onset, weight)
        for at, zone in enumerate(inventory.zones(lemma)):
            menu = inventory.action_menu(frame.system, zone, lemma[at])
            if len(menu.options) > 1:
                situation = menu, onset, frame.first_suffix, actions[at + 1 : at + 2]
                if weight := lessons.worth(situation, actions[at]):
                    question = questions.action(menu, request, at, zone, actions[at + 1 :], onset)
                    lessons.add(question, actions[at], weight)
        morphs = {">": dict(word.suffixes), "<": {slot: text[::-1] for slot, text in word.prefixes}}
        form, history = word.stem, tuple[str, ...]()
        for slot in frame.slots:
            text, morph = _outward(form, slot), morphs[slot.side].get(slot.own_name, "")
            menu, shape = inventory.shape_menu(slot.name, False), sounds.shape(morph)
            if len(menu.options) > 1 and (
                weight := lessons.worth((menu, frame.name, sounds.kind(text[-1])), shape)
            ):
                lessons.add(questions.shape(menu, request, slot, text, history), shape, weight)
            for at, letter in enumerate(morph):
                if shape[at] == HIDDEN_VOWEL:
                    site = site_of(slot.name, shape, at)
                    menu = inventory.vowel_menu(site, sounds.vowels_of(text)[-1:])
                    if len(menu.options) > 1 and (weight := lessons.worth(menu, letter)):
                        first = _is_first_vowel(history, slot, shape, at)
                        lessons.add(
                            questions.vowel(menu, request, slot, site, text, first, letter), letter, weight
                        )
                text += letter
            form, history = _outward(text, slot), _extended(history, slot, shape)
    return lessons.fit()


class Speller:
    def __init__(self, questions: Questions, chooser: Chooser) -> None:
        self.questions = questions
        self.inventory = questions.inventory
        self.chooser = chooser

    def forms(self, lemma: str, tags: str) -> dict[str, float]:
        """The likeliest forms with their probabilities, by beam search."""
        request = self.questions.request(lemma, tags)
        beam = self._stems(request)
        for slot in request.frame.slots:
            if slot.side == "<":
                beam = [_begun(score, draft, WORD_END) for score, draft in beam]
            shaped = _best(
                [each for score, draft in beam for each in self._shapes(request, slot, score, draft)]
            )
            beam = _best(
                [each for score, pair in shaped for each in self._filled(request, slot, score, *pair)]
            )
        forms: dict[str, float] = defaultdict(float)
        for score, draft in (_begun(*each, WORD_END) for each in beam):
            forms[with_copies(draft.text, lemma)] += exp(score)
        return forms

    def _stems(self, request: Request) -> list[tuple[float, _Draft]]:
        lemma, system = request.lemma, request.frame.system
        zones = self.inventory.zones(lemma)
        stems: dict[str, dict[str, float]] = defaultdict(dict)
        question = self.questions.onset(request)
        odds = dict(zip(question.menu.options, self.chooser.log_probabilities(question), strict=True))
        for onset in self._onsets(request):
            beam: list[tuple[float, tuple[str, ...]]] = [(ONSET_WEIGHT * odds[onset], ())]
            for at in reversed(range(len(lemma))):
                menu = self.inventory.action_menu(system, zones[at], lemma[at])
                if len(menu.options) == 1:
                    beam = [(score, (menu.options[0], *later)) for score, later in beam]
                    continue
                beam = _best(
                    [
                        (score + cost, (action, *later))
                        for score, later in beam
                        for action, cost in self._ask(
                            self.questions.action(menu, request, at, zones[at], later, onset)
                        )
                    ]
                )
            for score, actions in beam:
                stems[spell(lemma, actions) or lemma].setdefault(onset, score)
        return [
            (top, _Draft(stem, (), {onset: score - top for onset, score in scores.items()}))
            for stem, scores in stems.items()
            for top in [max(scores.values())]
        ]

    def _onsets(self, request: Request) -> list[str]:
        """The ways in which this bundle's suffixes can begin."""
        onsets: set[str] = set()
        for slot in request.frame.slots:
            if slot.side == ">":
                shapes = self.inventory.shape_menu(slot.name, True).options
                onsets.update(map(_onset, filter(None, shapes)))
                if "" not in shapes:
                    return sorted(onsets)
        return sorted({*onsets, WORD_END})

    def _shapes(
        self, request: Request, slot: Slot, score: float, draft: _Draft
    ) -> Iterator[tuple[float, tuple[_Draft, str]]]:
        menu = self.inventory.shape_menu(slot.name, True)
        question = self.questions.shape(menu, request, slot, _outward(draft.text, slot), draft.history)
        for shape, cost in self._ask(question):
            total, begun = _begun(score + cost, draft, _onset(shape)) if shape else (score + cost, draft)
            yield total, (begun, shape)

    def _filled(
        self, request: Request, slot: Slot, score: float, draft: _Draft, shape: str
    ) -> list[tuple[float, _Draft]]:
        """`draft` with an affix of this shape, in its likeliest vowels."""
        beam = [(score, _outward(draft.text, slot))]
        for at, letter in enumerate(shape):
            if letter != HIDDEN_VOWEL:
                beam = [(score, text + letter) for score, text in beam]
                continue
            site, first, grown = (
                site_of(slot.name, shape, at),
                _is_first_vowel(draft.history, slot, shape, at),
                [],
            )
            for score, text in beam:
                menu = self.inventory.vowel_menu(site, self.questions.sounds.vowels_of(text)[-1:])
                question = self.questions.vowel(menu, request, slot, site, text, first)
                grown += [(score + cost, text + vowel) for vowel, cost in self._ask(question)]
            beam = _best(grown)
        history = _extended(draft.history, slot, shape)
        return [(score, _Draft(_outward(text, slot), history, draft.onsets)) for score, text in beam]

    def _ask(self, question: Question) -> list[tuple[str, float]]:
        options = question.menu.options
        costs = self.chooser.log_probabilities(question) if len(options) > 1 else [0.0]
        return [pair for pair in zip(options, costs, strict=True) if pair[1] > -MARGIN]


def _best(drafts: list[tuple[float, State]]) -> list[tuple[float, State]]:
    drafts.sort(key=itemgetter(0), reverse=True)
    return [each for each in drafts[:BEAM] if each[0] > drafts[0][0] - MARGIN]


def _begun(score: float, draft: _Draft, onset: str) -> tuple[float, _Draft]:
    if draft.onsets is None:
        return score, draft
    return score + draft.onsets.get(onset, _WRONG_ONSET), _Draft(draft.text, draft.history, None)


def _onset(shape: str) -> str:
    return "V" if shape[:1] == HIDDEN_VOWEL else "C" if shape[:1].strip() else WORD_END


def _outward(text: str, slot: Slot) -> str:
    return text[::-1] if slot.side == "<" else text


def _extended(history: tuple[str, ...], slot: Slot, shape: str) -> tuple[str, ...]:
    return (*history, slot.side + slot.own_name + shape) if shape else history


def _is_first_vowel(history: tuple[str, ...], slot: Slot, shape: str, at: int) -> bool:
    earlier = "".join([each for each in history if each[0] == slot.side])
    return HIDDEN_VOWEL not in earlier + shape[:at]
