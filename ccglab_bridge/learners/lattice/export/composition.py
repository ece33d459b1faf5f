"""What a lattice model can show of itself."""

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.lattice.export.allomorphs import summaries
from ccglab_bridge.learners.lattice.export.paradigm import ParadigmLayout
from ccglab_bridge.learners.lattice.export.transducer import att_text
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphemes import Glosser
from ccglab_bridge.learners.model import MorphemeSummary, ParadigmCell


class LatticeComposition:
    def __init__(self, factors: Factors, glosser: Glosser) -> None:
        self._factors = factors
        self._glosser = glosser

    def morphemes(self) -> list[MorphemeSummary]:
        return summaries(self._factors, self._glosser)

    def transducer(self) -> str:
        return att_text(self._factors, self._glosser)

    def paradigm(self, lemma: str, tags: Tags) -> list[ParadigmCell]:
        """Without a part of speech in `tags`, that of the likeliest class that has them."""
        factors, classes = self._factors, self._factors.classes
        named = next((tag for tag in tags.tokens if tag in classes.by_first_tag), None)
        wanted = [tag for tag in tags.tokens if tag != named or tag not in classes.groups]
        likeliest = sorted(
            factors.lemmas.novelty, key=lambda name: -factors.lemmas.log_probability(lemma, name)
        )
        reason = None
        for name in [classes.by_first_tag[named]] if named else likeliest:
            conflict = factors.morphotactics(classes.groups[name]).dimensions.conflict((name, *wanted))
            if not conflict and (cells := ParadigmLayout(factors, name).cells(wanted)):
                return cells
            reason = reason or conflict
        raise InputError(f"no paradigm: {reason or f'no bundle of the training table can take {tags}'}")
