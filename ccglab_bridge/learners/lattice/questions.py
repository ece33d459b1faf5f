"""The cues behind each choice that generation makes."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from ccglab_bridge.learners.lattice.choices import Menu, Question, cues
from ccglab_bridge.learners.lattice.inventory import Frame, Inventory, Slot
from ccglab_bridge.learners.lattice.sounds import HIDDEN_VOWEL

EDITION = 1
"""Raise this with any change to a cue or a trait: weights saved under another edition are fitted again."""
RELATIVES = 4
SHORTEST_HEAD = 4
WORD_END = "#"
ONSETS = Menu((WORD_END, "C", "V"), [WORD_END, "C", "V"])
WELL_KNOWN = 20
"""A lemma with more forms than this may change its stem in its own way for each tag."""


class _Relative(NamedTuple):
    """Another form of a lemma."""

    bundle: str
    change: str
    ending: str
    vowel: str


class Request(NamedTuple):
    """A lemma to inflect, and what its other forms show."""

    lemma: str
    frame: Frame
    shape: str
    syllables: int
    head: str
    """The known lemma that ends this one, as in a compound; or else itself."""
    changes: list[str]
    endings: list[str]
    vowels: list[str]
    well_known: bool


class Questions:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.sounds = inventory.sounds
        self._by_tags = lru_cache(1 << 16)(self._cues_by_tags)
        self._relatives: dict[tuple[str, str], list[_Relative]] = defaultdict(list)
        for word in inventory.alignment.words:
            frame, change = inventory.frame(word.tags), str(word.change)
            slot, text = word.suffixes[0] if word.suffixes else ("", "")
            relative = _Relative(
                frame.name, change, f"{change} {slot} {text}", self.sounds.vowels_of(text)[:1]
            )
            self._relatives[word.lemma, frame.system].append(relative)

    def request(self, lemma: str, tags: str) -> Request:
        frame, shape = self.inventory.frame(tags), self.sounds.shape(lemma)
        known = self._relatives.get((lemma, frame.system), [])
        others = [each for each in known[:: len(known) // WELL_KNOWN or 1] if each.bundle != frame.name]
        ends = (lemma[start:] for start in range(2, len(lemma) - SHORTEST_HEAD + 1))
        head = next((end for end in ends if (end, frame.system) in self._relatives), lemma)
        if head != lemma and not others:
            others = self._relatives[head, frame.system][:WELL_KNOWN]
        return Request(
            lemma,
            frame,
            shape,
            min(4, shape.count(HIDDEN_VOWEL)),
            head,
            sorted({each.change for each in others})[:6],
            [ending for ending, _ in Counter([each.ending for each in others]).most_common(RELATIVES)],
            sorted({each.vowel for each in others}),
            len(known) > WELL_KNOWN,
        )

    def _cues_by_tags(self, frame: Frame, about: str, pairs: bool = False) -> list[int]:
        tags = frame.tags + frame.pairs if pairs else frame.tags
        return cues(about, f"{about}B{frame.name}", *[f"{about}T{tag}" for tag in tags])

    def onset(self, request: Request) -> Question:
        """How the suffixes begin: the one thing that the stem is told about them."""
        lemma, frame = request.lemma, request.frame
        suffix, kind = "o" + frame.first_suffix, self.sounds.kind(lemma[-1])
        found = cues(
            f"{suffix}L{lemma}",
            *[f"{about}e{lemma[-n:]}" for about in (suffix, "o" + frame.name) for n in (1, 2, 3, 4)],
            *[f"{about}k{request.shape[-n:]}" for about in (suffix, "o" + frame.name) for n in (2, 4)],
            *[f"{suffix}r{ending}" for ending in request.endings],
        )
        for about in (kind, lemma[-1], request.shape[-2:]):
            found += self._by_tags(frame, f"o{frame.system}{about}")
        return Question(ONSETS, (found,))

    def action(
        self, menu: Menu, request: Request, at: int, zone: int, later: tuple[str, ...], onset: str
    ) -> Question:
        """What a lemma's letter becomes, given the `later` letters' actions and how the suffixes begin."""
        lemma, frame, shape, syllables = request[:4]
        system, bundle, suffix, prefix = frame.system, frame.name, frame.first_suffix, frame.first_prefix
        left, vowel = len(lemma) - at, shape[at] == HIDDEN_VOWEL
        four = ("^^^^" + lemma)[at : at + 4]
        one, two = four[3], four[2:]
        rest = lemma[at:] if left <= 5 else lemma[at : at + 2] + "~"
        done, here = "|".join(later[:2]), f"a{zone}{lemma[at]}"
        around = f"{shape[max(0, at - 2) : at]}_{shape[at : at + 5]}"
        # fmt: off
        exact = cues(
            f"a{system}{rest}", f"a{system}{one}_{rest}", f"a{system}{two}_{rest}", f"a{system}{four}_{rest}",
            f"a{suffix}{rest}", f"a{suffix}{one}_{rest}", f"a{suffix}{two}_{rest}",
            f"a{bundle}{rest}", f"a{bundle}{one}_{rest}",
            f"a{onset}{rest}", f"a{onset}{suffix}{rest}", f"a{onset}{one}_{rest}", f"a{onset}{four}_{rest}",
            f"aL{lemma}{at}", f"a{onset}L{lemma}{at}", f"a{suffix}L{lemma}{at}",
            f"aH{request.head}{left}", f"a{onset}H{request.head}{left}", f"aE{lemma[-4:]}{left}{onset}",
            f"{here}{one}", f"{here}{one}_{rest[:2]}", f"{here}{done}", f"{here}{system}{onset}",
            f"{here}{suffix}", f"{here}{prefix}", f"{here}n{syllables}{onset}",
            f"ad{rest}{done}{suffix}", f"a{left}{done}{suffix}",
            f"aP{shape}{at}{suffix}{prefix}", f"aQ{lemma[:2]}{left}{suffix}",
            *[f"ak{rest}{change}{slot}" for change in request.changes for slot in ("", suffix)],
        )
        rough = cues(
            f"g{system}{zone}", f"g{system}{rest}", f"g{system}{around}", f"g{system}{left}{done}",
            f"g{system}{onset}{left}{vowel}", f"g{system}{onset}{rest[1:]}{vowel}",
            f"g{system}{one == lemma[at]}{rest[1:]}", f"g{system}@{min(at, 3)}{prefix}",
            f"g{suffix}{around}", f"g{suffix}{left}", f"g{suffix}{rest[1:]}{shape[at]}",
            f"g{suffix}{zone}{vowel}", f"g{bundle}{left}", f"g{onset}{around}{syllables}",
            f"gP{shape}{at}", f"gP{shape}{at}{suffix}{prefix}",
        )
        # fmt: on
        exact += self._by_tags(frame, here)
        if request.well_known:
            exact += self._by_tags(frame, f"aL{lemma}{at}")
        return Question(menu, (exact, rough + self._by_tags(frame, f"g{zone}{vowel}")))

    def shape(
        self, menu: Menu, request: Request, slot: Slot, text: str, history: tuple[str, ...]
    ) -> Question:
        """Which shape a slot takes after `text`, the word so far, whose affixes' shapes are `history`."""
        lemma, frame, name, side = request.lemma, request.frame, "s" + slot.name, slot.side
        kind, kinds = self.sounds.kind(text[-1:]), self.sounds.shape(text[-3:])
        far: list[str] = []
        last, whole = history[-1] if history else "", "|".join(history)
        # fmt: off
        exact = [
            f"{name}1{text[-1:]}", f"{name}2{text[-2:]}", f"{name}3{kinds}", f"{name}h{whole}",
            f"{name}b{frame.name}{kind}{whole}", f"{name}L{lemma}",
        ]
        seam = [
            f"{side}{kind}", f"{side}1{text[-1:]}",
            f"{side}{frame.system}2{kinds[-2:]}", f"{side}{frame.system}p{last}",
        ]
        if last[:1] == side:
            exact.append(f"{name}e{lemma[-2:]}")
        else:
            end = lemma[::-1] if side == "<" else lemma
            exact += [
                f"{name}t{text[-3:]}", f"{name}n{request.syllables}{end[-1:]}",
                f"{name}x{end[-2:]} {text[-2:]}",
                f"{name}c{frame.name}{end[-2:]}", f"{name}c{frame.name}{end[-3:]}",
                f"{name}f{end[:2]}", f"{name}F{request.shape}",
                *[f"{name}e{end[-length:]}" for length in (1, 2, 3, 4, 6)],
                *[f"{name}r{ending}" for ending in request.endings],
            ]
            seam += [f"{side}L{lemma}", f"{side}e{end[-3:]}"]
            far = [f"{side}f{end[:2]}", f"{side}f{end[:3]}"]
        # fmt: on
        by_tags = self._by_tags(frame, name, True) + self._by_tags(frame, name + kind)
        by_tags += self._by_tags(frame, f"{name}p{last}")
        kind_of_seam = cues(f"k{side}{kind}", f"k{side}{frame.system}{kind}", *far)
        return Question(
            menu, (cues(*exact) + by_tags, cues(*seam), self._by_tags(frame, "c" + name), kind_of_seam)
        )

    def vowel(
        self, menu: Menu, request: Request, slot: Slot, site: str, text: str, first: bool, answer: str = ""
    ) -> Question:
        """Which vowel a site has after `text`. The `first` after the stem looks harder at the lemma.

        While learning, `answer` is left out of the site's usual vowels, as a new word's would be.
        """
        lemma, name, side = request.lemma, "v" + site, "v" + slot.side
        vowels, seen = self.sounds.vowels_of(text), self.inventory.vowels.get(site, Counter())
        one, two, end = vowels[-1:], vowels[-2:], lemma[::-1] if slot.side == "<" else lemma
        enough = 0.15 * (seen.total() - bool(answer))
        usual = [vowel for vowel, count in seen.items() if count - (vowel == answer) > enough]
        present, shape = _distinct(vowels), site.removeprefix(slot.name)
        # fmt: off
        exact = [
            f"{side}1{one}", f"{side}2{two}", f"{side}w{two[:1]}", f"{side}x{vowels[-3:-2]}",
            f"{side}s{present}", f"{side}S{_distinct(vowels[-3:])}",
            f"{side}{shape}{one}", f"v{slot.name}{one}",
            f"{side}L{lemma}", f"{side}y{self.sounds.vowels_of(end)[-1:]}", f"{side}e{end[-3:]}",
            f"{side}H{request.head}", f"{side}h{_distinct(self.sounds.vowels_of(request.head))}",
            f"{name}1{one}", f"{name}2{two}", f"{name}l{text[-1:]}",
            *[f"{side}a{vowel}" for vowel in present],
            *[f"{side}u{vowel}{after}" for vowel in usual for after in ("", one)],
        ]
        if first:
            exact += [
                f"{name}L{lemma}", f"{side}e{end[-4:]}", f"{side}e{end[-6:]}", f"{side}t{text[-2:]}",
                f"{side}3{vowels[-3:]}", f"{side}e{end[-5:]}",
                f"{name}t{text[-2:]}",
                *[f"{name}e{end[-length:]}" for length in (1, 2, 3, 4)],
                *[f"{name}r{ending}" for ending in request.endings],
                *[f"{side}r{vowel}{one}" for vowel in request.vowels],
            ]
        # fmt: on
        return Question(
            menu,
            (
                cues(*exact) + self._by_tags(request.frame, name),
                cues(f"w{site}", f"w{side}"),
                cues(f"z{site}", f"z{slot.name}", f"z{shape}"),
                cues(f"h{side}"),
            ),
        )


def _distinct(letters: str) -> str:
    return "".join(sorted(set(letters)))
