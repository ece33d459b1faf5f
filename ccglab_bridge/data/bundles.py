"""From functions back to tags, spelled as a table spells them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from ccglab_bridge.data.schemes import Scheme
from ccglab_bridge.data.tags import Tags, tag_separator


class Bundles:
    """The inverse of a scheme over the tag bundles of one table, given with their counts."""

    def __init__(self, scheme: Scheme, counts: Mapping[str, int]) -> None:
        self.counts = dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
        self._scheme = scheme
        self._spelled: dict[tuple[str, frozenset[str]], str] = {}
        self._seen: dict[str, list[tuple[frozenset[str], tuple[str, ...]]]] = defaultdict(list)
        for bundle in self.counts:
            if meaning := self._meaning(bundle):
                self._spelled.setdefault(meaning, bundle)
                self._seen[meaning[0]].append((meaning[1], Tags(bundle).parts))
        self._separator = tag_separator(self.counts)

    def tags(self, category: str, functions: Iterable[str]) -> str:
        """The table's commonest bundle with these functions, or else one put together from its tags."""
        meaning = (category, frozenset(functions))
        if meaning not in self._spelled:
            self._spelled[meaning] = self._compose(*meaning)
        return self._spelled[meaning]

    def _meaning(self, bundle: str) -> tuple[str, frozenset[str]] | None:
        found = self._scheme.functions(bundle)
        return None if isinstance(found, str) else (found[0].category, frozenset(found[1]))

    def _compose(self, category: str, functions: frozenset[str]) -> str:
        bundles = [tags for _, tags in self._seen[category]]
        chosen = _shared(bundles)
        for function in functions:
            chosen |= _shared([tags for names, tags in self._seen[category] if function in names])
        for tag in sorted(chosen):
            if self._meaning(";".join(chosen - {tag})) == (category, functions):
                chosen.remove(tag)
        # Tags that say nothing, such as SG and NOM, come back only where the table has them in such company.
        for tag, _ in Counter(tag for tags in bundles for tag in tags).most_common():
            fits = all(any(tag in tags and other in tags for tags in bundles) for other in chosen)
            if fits and self._meaning(";".join([*chosen, tag])) == (category, functions):
                chosen.add(tag)
        place = {tag: fmean(tags.index(tag) / len(tags) for tags in bundles if tag in tags) for tag in chosen}
        return self._separator.join(sorted(chosen, key=lambda tag: (place[tag], tag)))


def _shared(bundles: Sequence[Sequence[str]]) -> set[str]:
    return set(bundles[0]).intersection(*bundles) if bundles else set()
