"""Generation: the stem letter by letter, then each affix's shape, then its vowels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import exp
from typing import NamedTuple

from ccglab_bridge.data.rows import Row, split_tags
from ccglab_bridge.files import read_text, write_text
from ccglab_bridge.learners.model import Generation
import json
import numpy as np
from ccglab_bridge.learners.lattice.align import Affix, Alignment, Word
from ccglab_bridge.learners.lattice.choices import Chooser, Lessons, Menu, Question, cues
from ccglab_bridge.learners.lattice.edits import SAME, actions_of, change_of, spell
from ccglab_bridge.learners.lattice.sounds import HIDDEN_VOWEL, Sounds

BEAM = 4
MARGIN = 6.0
SURE = 12
RELATIVES = 4
OFF = set()


class Slot(NamedTuple):
    name: str
    tag: str
    prefix: bool


class Frame(NamedTuple):
    name: str
    system: str
    tags: tuple[str, ...]
    slots: tuple[Slot, ...]
    heads: tuple[str, str]
    onset: str
    pairs: tuple[str, ...]


class Speller:
    def __init__(self, alignment: Alignment, sounds: Sounds, chooser=None) -> None:
        self.alignment = alignment
        self.sounds = sounds
        self.orders = alignment.orders
        self.shapes = defaultdict(Counter)
        self.vowels = defaultdict(Counter)
        self.actions = defaultdict(Counter)
        self.known = defaultdict(list)
        self.systems = {}
        self.tag_counts = defaultdict(Counter)
        affixes = Counter()
        for word in alignment.words:
            self.systems[word.row.tags] = word.system
            affixes[word.system, word.prefixes, word.suffixes] += 1
            self.known[word.row.lemma, word.system].append(self.signature(word))
            if word.stem != word.row.lemma:
                for letter, zone, action in zip(word.row.lemma, self.zones(word.row.lemma), word.actions):
                    if action != SAME:
                        self.actions[word.system, zone, letter][action] += 1
                        if action in ("", SAME * 2) or SAME in action:
                            self.actions[word.system, zone, sounds.kind(letter)][action] += 1
        for (system, prefixes, suffixes), count in affixes.items():
            for side, some in (("<", prefixes), (">", suffixes)):
                for tag, text in some:
                    self.tag_counts[system][tag] += count
                    slot = f"{system}{side}{tag}"
                    text = text[::-1] if side == "<" else text
                    shape = sounds.shape(text)
                    self.shapes[slot][shape] += count
                    for n, vowel in enumerate(sounds.vowels_of(text)):
                        self.vowels[f"{slot} {shape} {n}"][vowel] += count
        for name in "frame action_menu shape_menu vowel_menu bundle_cues".split():
            setattr(self, name, cache(getattr(self, name)))
        if chooser:
            self.chooser = chooser
            return
        lessons = Lessons()
        for word in alignment.words:
            self.teach(word, lessons)
        self.chooser = lessons.fit()

    def signature(self, word):
        tag, text = next((a for a in word.suffixes if a.text), ("", ""))
        prefix = next((a.text for a in word.prefixes if a.text), "")
        return (word.row.tags, str(word.change), tag, text, prefix)

    def relatives(self, lemma, system, tags):
        others = [s for s in self.known.get((lemma, system), ()) if s[0] != tags]
        if len(others) > 40:
            others = others[:: len(others) // 20]
        changes = sorted({s[1] for s in others})[:6]
        found = Counter(f"{s[1]} {s[2]} {s[3]}" for s in others)
        firsts = sorted({self.sounds.vowels_of(s[3])[:1] for s in others})
        return changes, [k for k, _ in found.most_common(RELATIVES)], firsts

    def zones(self, lemma):
        shape = self.sounds.shape(lemma)
        zones, zone = [], 0
        for i in range(len(lemma) - 1, -1, -1):
            if shape[i] != HIDDEN_VOWEL and shape[i + 1 : i + 2] == HIDDEN_VOWEL and zone < 3:
                zone += 1
            zones.append(zone)
        zones[-1] = 4 if zones[-1] else 0
        return zones[::-1]

    def frame(self, tags):
        single = set(split_tags(tags))
        system = self.systems.get(tags)
        if system is None:
            system = max(
                self.orders,
                key=lambda s: (len(single & self.tag_counts[s].keys()), self.tag_counts[s].total()),
            )
        prefixes, suffixes = self.orders[system]
        slots, heads, onset = [], [], ""
        for side, order in ((">", suffixes), ("<", prefixes)):
            head = ""
            for tag in order:
                if tag in single:
                    shapes = self.shapes[name := f"{system}{side}{tag}"]
                    if shapes[""] < shapes.total():
                        slots.append(Slot(name, tag, side == "<"))
                    if not head and shapes[""] < shapes.total() / 2:
                        head = name
                        if side == ">":
                            top = next(s for s, _ in shapes.most_common() if s)
                            vowel = sum(n for s, n in shapes.items() if s[:1] == HIDDEN_VOWEL)
                            onset = "V" if vowel > 0.3 * shapes.total() else "C"
            heads.append(head)
        ordered = tuple(sorted(single))
        common = tuple(
            t
            for t in ordered
            if self.tag_counts[system][t] < 2 * sum(self.shapes[f"{system}>{system}"].values())
        )
        pairs = tuple(f"{a} {b}" for a, b in combinations(common, 2))
        return Frame(" ".join(ordered), system, common, tuple(slots), tuple(heads), onset, pairs)

    def action_menu(self, system, zone, letter):
        own = self.actions.get((system, zone, letter), {})
        general = self.actions.get((system, zone, self.sounds.kind(letter)), Counter())
        floor = max(2, general.total() / 100)
        options = sorted({SAME, *own, *(a for a, n in general.items() if n >= floor and zone != 3)})
        if len(options) == 1:
            return None
        return Menu(
            options,
            [
                (a, "same" if a == SAME else "drop" if not a else "add" if SAME in a else "swap")
                for a in options
            ],
        )

    def shape_menu(self, slot):
        options = sorted(self.shapes[slot])
        return Menu(
            options,
            [
                (
                    slot + s,
                    s[:1],
                    s.lstrip(HIDDEN_VOWEL)[:1] + slot
                    if "core" in OFF
                    else slot + s.replace(HIDDEN_VOWEL, "")[-2:],
                )
                for s in options
            ],
        )

    def vowel_menu(self, site, previous):
        seen = self.vowels[site]
        options = sorted(seen) if seen.total() >= SURE * (1 + len(seen)) else sorted(self.sounds.vowels)
        return Menu(options, [(v, str(v == previous)) for v in options])

    def bundle_cues(self, tags, about, pairs=False):
        frame = self.frame(tags)
        return cues(
            about,
            f"{about}B{frame.name}",
            *[f"{about}T{tag}" for tag in frame.tags + (frame.pairs if pairs else ())],
        )

    def ask_action(self, lemma, tags, at, zone, later, kin):
        frame = self.frame(tags)
        letter = lemma[at]
        menu = self.action_menu(frame.system, zone, letter)
        if menu is None:
            return None
        s, head, onset, name = frame.system, frame.heads[0], frame.onset, frame.name
        padded = "^^^^" + lemma
        l1, l2, l3 = padded[at + 3], padded[at + 2 : at + 4], padded[at : at + 4]
        rest = lemma[at:] if len(lemma) - at <= 5 else lemma[at : at + 2] + "~"
        left = len(lemma) - at
        done = "|".join(later[:2])
        shape = self.sounds.shape(lemma)
        around = f"{shape[max(0, at - 2) : at]}_{shape[at : at + 5]}"
        size = min(shape.count(HIDDEN_VOWEL), 4)
        r1 = lemma[at : at + 2]
        here = f"a{zone}{letter}"
        own = cues(
            f"a{s}{rest}",
            f"a{s}{l1}_{rest}",
            f"a{s}{l2}_{rest}",
            f"a{s}{l3}_{rest}",
            f"aL{lemma}{at}",
            f"a{head}{rest}",
            f"a{head}{l1}_{rest}",
            f"a{head}{l2}_{rest}",
            f"a{name}{rest}",
            f"a{name}{l1}_{rest}",
            f"a{onset}{l1}_{rest}",
            f"a{onset}{l3}_{rest}",
            f"a{onset}L{lemma}{at}",
            f"a{head}L{lemma}{at}",
            f"{here}{l1}",
            f"{here}{l1}_{r1}",
            f"{here}{done}",
            f"{here}{s}{onset}",
            f"{here}{head}",
            f"{here}n{size}{onset}",
            f"ad{rest}{done}{head}",
            f"a{left}{done}{head}",
            f"{here}{frame.heads[1]}",
            *[f"ak{rest}{c}" for c in kin[0]],
            *[f"ak{rest}{c}{head}" for c in kin[0]],
        ) + self.bundle_cues(tags, here)
        if len(self.known.get((lemma, s), ())) > 20:
            own = own + self.bundle_cues(tags, f"aL{lemma}{at}")
        general = cues(
            f"g{s}{zone}",
            f"g{s}{rest}",
            f"g{s}{around}",
            f"g{head}{around}",
            f"g{head}{left}",
            f"g{name}{left}",
            f"g{s}{left}{done}",
            f"g{head}{rest[1:]}{shape[at]}",
            f"g{s}{l1 == letter}{rest[1:]}",
            f"g{onset}{around}{size}",
            f"g{head}{zone}{shape[at] == HIDDEN_VOWEL}",
            f"g{s}@{min(at, 3)}{frame.heads[1]}",
        ) + self.bundle_cues(tags, f"g{zone}{shape[at] == HIDDEN_VOWEL}")
        return Question(menu, (own, general))

    def ask_shape(self, lemma, tags, slot, text, history, kin):
        frame = self.frame(tags)
        menu = self.shape_menu(slot.name)
        if len(menu.options) == 1:
            return None
        n = "s" + slot.name
        kind = self.sounds.kind(text[-1:])
        shape = self.sounds.shape(text[-3:])
        last = history[-1] if history else ""
        whole = "|".join(history)
        side = "<" if slot.prefix else ">"
        own = [
            f"{n}k{kind}",
            f"{n}1{text[-1:]}",
            f"{n}2{text[-2:]}",
            f"{n}3{shape}",
            f"{n}p{last}",
            f"{n}h{whole}",
            f"{n}b{frame.name}{kind}{whole}",
        ]
        onset = [
            f"o{side}{kind}",
            f"o{side}1{text[-1:]}",
            f"o{side}{frame.system}2{shape[-2:]}",
            f"o{side}{frame.system}p{last}",
        ]
        if not history or history[-1][0] != side:
            end = lemma[::-1] if slot.prefix else lemma
            size = min(self.sounds.shape(lemma).count(HIDDEN_VOWEL), 4)
            own += [f"{n}e{end[-k:]}" for k in (1, 2, 3, 4, 6)] + [
                f"{n}L{lemma}",
                f"{n}n{size}{end[-1:]}",
                f"{n}t{text[-3:]}",
                f"{n}x{end[-2:]} {text[-2:]}",
                f"{n}c{frame.name}{end[-2:]}",
                f"{n}c{frame.name}{end[-3:]}",
            ]
            own += [f"{n}r{r}" for r in kin[1]]
            onset += [f"o{side}L{lemma}", f"o{side}e{end[-3:]}"]
        else:
            own += [f"{n}L{lemma}", f"{n}e{lemma[-2:]}"]
        return Question(
            menu,
            (
                cues(*own)
                + self.bundle_cues(tags, n, "pairs" not in OFF)
                + self.bundle_cues(tags, n + kind)
                + self.bundle_cues(tags, f"{n}p{last}"),
                cues(*onset),
                self.bundle_cues(tags, "c" + n),
            ),
        )

    def ask_vowel(self, lemma, tags, slot, shape, number, text, near, kin, own_vowel=""):
        site = f"{slot.name} {shape} {number}"
        vowels = self.sounds.vowels_of(text)
        v1, v2 = vowels[-1:], vowels[-2:]
        menu = self.vowel_menu(site, v1)
        if len(menu.options) == 1:
            return None
        seen = self.vowels[site]
        total = seen.total() - bool(own_vowel)
        usual = [v for v, n in seen.items() if n - (v == own_vowel) > 0.15 * total]
        side = "<" if slot.prefix else ">"
        n = "v" + site
        own = [
            f"v{side}1{v1}",
            f"v{side}2{v2}",
            f"{n}1{v1}",
            f"{n}l{text[-1:]}",
            f"{n}2{v2}",
            f"v{side}{shape}{number}{v1}",
            f"v{slot.name}{v1}",
        ]
        own += (
            [f"v{side}u{u}{v1}" for u in usual]
            + [f"v{side}U{u}" for u in usual]
            + [f"v{side}a{v}" for v in sorted(set(vowels))]
        )
        own += [f"v{side}w{v2[:1]}", f"v{side}x{vowels[-3:-2]}"]
        end = lemma[::-1] if slot.prefix else lemma
        own += [f"v{side}L{lemma}", f"v{side}y{self.sounds.vowels_of(end)[-1:]}", f"v{side}e{end[-3:]}"]
        if near:
            own += [f"{n}e{end[-k:]}" for k in (1, 2, 3, 4)] + [
                f"{n}L{lemma}",
                f"v{side}e{end[-4:]}",
                f"v{side}e{end[-6:]}",
                f"v{side}t{text[-2:]}",
                f"v{side}3{vowels[-3:]}",
            ]
            own += [f"{n}r{r}" for r in kin[1]] + [f"v{side}r{r}{v1}" for r in kin[2]]
        same = [f"w{site}", f"w{side}{frame_system(slot)}"]
        return Question(menu, (cues(*own) + self.bundle_cues(tags, n), cues(*same)))

    def teach(self, word, lessons):
        lemma, tags = word.row.lemma, word.row.tags
        frame = self.frame(tags)
        kin = self.relatives(lemma, word.system, tags)

        def learn(question, answer):
            if question:
                lessons.add(question, question.menu.options.index(answer))

        zones = self.zones(lemma)
        for at in range(len(lemma) - 1, -1, -1):
            learn(self.ask_action(lemma, tags, at, zones[at], word.actions[at + 1 :], kin), word.actions[at])
        form, history = word.stem, ()
        texts = dict(word.suffixes), dict(word.prefixes)
        for slot in frame.slots:
            text, morph = form, texts[slot.prefix][slot.tag]
            if slot.prefix:
                text, morph = form[::-1], morph[::-1]
            shape = self.sounds.shape(morph)
            learn(self.ask_shape(lemma, tags, slot, text, history, kin), shape)
            number = 0
            for letter, hidden in zip(morph, shape):
                if hidden == HIDDEN_VOWEL:
                    near = not number and near_stem(history, slot)
                    learn(self.ask_vowel(lemma, tags, slot, shape, number, text, near, kin, letter), letter)
                    number += 1
                text += letter
            form = text[::-1] if slot.prefix else text
            if morph:
                history += (f"{'<' if slot.prefix else '>'}{slot.tag}{shape}",)

    def expand(self, beam, ask):
        grown = []
        for score, state in beam:
            question, default = ask(state)
            if question is None:
                grown.append((score, state, default))
            else:
                grown += [
                    (score + p, state, o)
                    for p, o in zip(self.chooser.log_probabilities(question), question.menu.options)
                ]
        grown.sort(key=lambda item: -item[0])
        return [g for g in grown[:BEAM] if g[0] > grown[0][0] - MARGIN]

    def generate(self, lemma, tags, best=3):
        frame = self.frame(tags)
        kin = self.relatives(lemma, frame.system, tags)
        zones = self.zones(lemma)
        beam = [(0.0, ())]
        for at in range(len(lemma) - 1, -1, -1):
            beam = [
                (s, (o, *st))
                for s, st, o in self.expand(
                    beam, lambda later: (self.ask_action(lemma, tags, at, zones[at], later, kin), SAME)
                )
            ]
        beam = [(s, (spell(lemma, a), ())) for s, a in beam]
        for slot in frame.slots:
            turn = -1 if slot.prefix else 1
            shaped = self.expand(
                beam,
                lambda st: (
                    self.ask_shape(lemma, tags, slot, st[0][::turn], st[1], kin),
                    self.shape_menu(slot.name).options[0],
                ),
            )
            beam = []
            for score, (form, history), shape in shaped:
                inner, number = [(score, form[::turn])], 0
                for letter in shape:
                    if letter == HIDDEN_VOWEL:
                        near = not number and near_stem(history, slot)
                        default = next(iter(self.vowels[f"{slot.name} {shape} {number}"]))
                        inner = [
                            (s, t + o)
                            for s, t, o in self.expand(
                                inner,
                                lambda t: (
                                    self.ask_vowel(lemma, tags, slot, shape, number, t, near, kin),
                                    default,
                                ),
                            )
                        ]
                        number += 1
                    else:
                        inner = [(s, t + letter) for s, t in inner]
                if shape:
                    history += (f"{'<' if slot.prefix else '>'}{slot.tag}{shape}",)
                beam += [(s, (t[::turn], history)) for s, t in inner]
            beam.sort(key=lambda b: -b[0])
            beam = [b for b in beam[:BEAM] if b[0] > beam[0][0] - MARGIN]
        forms = Counter()
        for score, (form, _) in beam:
            forms[form] += exp(score)
        return [Generation(form, odds / forms.total()) for form, odds in forms.most_common(best)]

    def save(self, folder):
        words = [
            (w.row.lemma, w.row.tags, w.system, w.prefixes, w.stem, w.suffixes) for w in self.alignment.words
        ]
        write_text(folder / "words.json", json.dumps([self.sounds.vowels, self.orders, words]))
        np.savez(folder / "speller.npz", keys=self.chooser.keys, weights=self.chooser.weights)

    @classmethod
    def load(cls, folder):
        vowels, orders, rows = json.loads(read_text(folder / "words.json"))
        words = []
        for lemma, tags, system, prefixes, stem, suffixes in rows:
            actions = actions_of(lemma, stem)
            left, right = (tuple(Affix(*a) for a in side) for side in (prefixes, suffixes))
            words.append(
                Word(
                    Row(lemma, tags, ""), 1, "", system, left, stem, right, actions, change_of(lemma, actions)
                )
            )
        with np.load(folder / "speller.npz") as arrays:
            return cls(Alignment(words, orders), Sounds(vowels), Chooser(arrays["keys"], arrays["weights"]))


def near_stem(history, slot):
    return not any(h[0] == ("<" if slot.prefix else ">") and HIDDEN_VOWEL in h for h in history)


def frame_system(slot):
    return slot.name[:1]
