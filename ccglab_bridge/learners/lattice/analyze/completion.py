"""From a word's overt morphs to its whole bundles.

The morphs name some tags, and those that are silent or fused are added: `dim`, read as PST and 1, becomes
`V;IND;1;SG;PST`. Training words with the same slots filled give bundles at once. Others come from a search,
which each morph's company steers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf

from ccglab_bridge.jit import NOWHERE, ROOMY, Span, compilable, contains, keep_best, key
from ccglab_bridge.learners.lattice.analyze.bundle_search import BundleSearch, Completion, Effort, Evidence
from ccglab_bridge.learners.lattice.analyze.tag_tables import TagTables
from ccglab_bridge.learners.lattice.inflect.bundles import Bundle, BundleFeatures
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Affixes, Inventory

_STEP, _DEEPEST = 2.0, 50
"""A thorough search goes down to a whole number of steps, so that its result can be kept."""
_UNLIKELIEST_STEP = -12.0
"""For a step of a training word's own bundle that the morphotactics has no place for."""


@compilable
@dataclass(slots=True)
class Completer:
    tables: TagTables
    inventory: Inventory
    bundles: BundleFeatures
    search: BundleSearch
    most: int
    completions: list[Completion] = field(default_factory=list, metadata=ROOMY)
    found: list[Span] = field(default_factory=list)
    numbers: dict[int, int] = field(default_factory=dict)
    options: list[int] = field(default_factory=list)
    slots: list[int] = field(default_factory=list)
    overt: list[int] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    ranked: list[Completion] = field(default_factory=list)

    def complete(
        self, word_class: int, affixes: Affixes, thorough: bool, usual_only: bool, needed: float
    ) -> Sequence[Completion]:
        """Best first. With `usual_only` there is none unless a training word fills the same slots.

        Those with a lower estimate than is `needed` may be missing.
        """
        self.options.clear()
        for item in affixes:
            if item < 0:
                self.options.append(~item)
        # Where affixes fuse many tags, the slots that are filled say little.
        thorough = thorough or self.tables.fusional[word_class]
        if usual_only and not thorough and len(affixes) and self._filling(word_class) == NONE:
            return self.completions[:0]
        depth = int(min(2 - needed / _STEP, _DEEPEST)) if thorough else _DEEPEST
        name = key("completions", word_class, self.options[:], thorough, depth)
        number = self.numbers.get(name, NONE)
        if number == NONE:
            self.found.append(self._new(word_class, thorough, -depth * _STEP))
            number = self.numbers[name] = len(self.found) - 1
        return self.completions[self.found[number].start : self.found[number].end]

    def _filling(self, word_class: int) -> int:
        """The number of the slots that the morphs fill, if training words do."""
        self.slots.clear()
        self.overt.clear()
        for option in self.options:
            self.slots.append(self.inventory.options[option].slot)
            self.overt.append(self.inventory.slots[self.slots[-1]].tag)
        return self.tables.numbers.get(key("filled", word_class, self.slots[:]), NONE)

    def _new(self, word_class: int, thorough: bool, floor: float) -> Span:
        """Where one bundle as a rule goes with each filling of the slots, the search is brief."""
        tables, group, filling = self.tables, self.inventory.groups[word_class], self._filling(word_class)
        seen = NOWHERE if filling == NONE else tables.fillings[filling]
        effort = Effort(9.0, 32, 3 * self.most, floor) if thorough else Effort(3.0, 3, self.most, floor)
        is_sure = seen.end - seen.start == 1 and not thorough
        if not is_sure:
            self._weigh(group)
        self.ranked.clear()
        for where in tables.bundles[seen.start : seen.end]:
            tags, prior, fit = tables.tags[where.start : where.end], 0.0, 0.0
            for at in range(len(tags) + 1):
                step = tables.following[
                    self.search.row(word_class, tags[:at]) + (tags[at] if at < len(tags) else group.end)
                ]
                prior += step if step > -inf else _UNLIKELIEST_STEP
            for tag in tags[: 0 if is_sure else len(tags)]:
                evidence = self.evidence[tag - group.start]
                fit += evidence.overt if contains(self.overt[:], tag) else evidence.silent
            keep_best(self.ranked, 0, Completion(prior + fit, prior, self.bundles.of(tags)), effort.bundles)
        if thorough or seen.start == seen.end:
            for completion in self.search.search(word_class, self.slots[:], self.evidence[:], effort):
                if not self._is_ranked(completion.bundle):
                    keep_best(self.ranked, 0, completion, effort.bundles)
        start = len(self.completions)
        for at, completion in enumerate(self.ranked):
            if tables.fusional[word_class] or not self._is_cut_short(completion.bundle, self.ranked[:at]):
                self.completions.append(completion)
        return Span(start, len(self.completions))

    def _weigh(self, group: Span) -> None:
        tables = self.tables
        self.evidence.clear()
        for tag in range(group.start, group.end):
            lift, silence = 0.0, -inf if len(self.options) else tables.habits[tag].silence
            for option in self.options:
                lift += tables.lift[tables.evidence[option] + tag]
                silence = max(silence, tables.silence[tables.evidence[option] + tag])
            self.evidence.append(Evidence(lift, lift + silence))

    def _is_ranked(self, bundle: Bundle) -> bool:
        found = False
        for completion in self.ranked:
            found = found or completion.bundle.name == bundle.name
        return found

    def _is_cut_short(self, bundle: Bundle, likelier: Sequence[Completion]) -> bool:
        """Whether it is a new bundle that only leaves out a silent tag of a likelier one."""
        for other in likelier[: 0 if self.tables.numbers.get(bundle.name, 0) else len(likelier)]:
            is_within = True
            for tag in self.bundles.tags_of(bundle):
                is_within = is_within and contains(self.bundles.tags_of(other.bundle), tag)
            if is_within:
                return True
        return False
