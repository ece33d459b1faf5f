"""A table's parts of speech: which there are, which share their affixes, and which tags derive one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags


@dataclass(frozen=True, slots=True)
class WordClasses:
    by_first_tag: dict[str, str]
    """The class of a bundle that opens with each tag: itself, or one that takes the same lemmas."""
    groups: dict[str, str]
    """For each class, the one whose affixes it shares, as adjectives may share the nouns'."""

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "WordClasses":
        by_first_tag = _classes(rows)
        classes = cls(by_first_tag, {name: name for name in by_first_tag.values()})
        tags: dict[str, set[str]] = defaultdict(set)
        derived: dict[str, set[str]] = defaultdict(set)
        for bundle in {row.tags for row in rows}:
            name = classes.class_of(bundle)
            tags[name].update(set(bundle.tokens) - {name})
            derived[name].update(category for category, _ in classes.stretches(bundle.tokens))

        def alike(name: str, host: str, shared: int) -> bool:
            return shared >= 0.75 * len(tags[name]) > 0 or name in derived[host] or host in derived[name]

        return cls(by_first_tag, _join(tags, Counter(classes.class_of(row.tags) for row in rows), alike))

    def class_of(self, tags: Tags) -> str:
        return self.by_first_tag[tags.tokens[0]]

    def group_of(self, tags: Tags) -> str:
        return self.groups[self.class_of(tags)]

    def derives(self, tag: str) -> str | None:
        """The class that a tag such as `N` or `N.AGT` makes, where it follows the first."""
        return name if (name := tag.partition(".")[0]) in self.groups else None

    def stretches(self, tags: Sequence[str]) -> list[tuple[str, list[str]]]:
        """A bundle cut before each tag that derives a word, with the class of each stretch."""
        stretches = [(self.by_first_tag[tags[0]], [tags[0]])]
        for tag in tags[1:]:
            if category := self.derives(tag):
                stretches.append((category, []))
            stretches[-1][1].append(tag)
        return stretches


def _classes(rows: Sequence[Row]) -> dict[str, str]:
    uses = Counter(row.lemma for row in rows)
    lemmas: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        lemmas[row.tags.tokens[0]].update([row.lemma] if uses[row.lemma] > 1 else [])

    def alike(name: str, host: str, shared: int) -> bool:
        # `V.PTCP` is a kind of `V`; a table with no parts of speech shares its lemmas both ways.
        mutual = shared > max(2, 0.6 * len(lemmas[name]), 0.4 * len(lemmas[host]))
        return mutual or name.startswith(host + ".")

    return _join(lemmas, Counter(row.tags.tokens[0] for row in rows), alike)


def _join(
    members: dict[str, set[str]], sizes: Counter[str], alike: Callable[[str, str, int], bool]
) -> dict[str, str]:
    """Map each name to the largest one that is like it, given how many members they share, or to itself."""
    joined: dict[str, str] = {}
    for name in sorted(sizes, key=lambda name: (-sizes[name], name)):
        hosts = (host for host in joined.values() if alike(name, host, len(members[name] & members[host])))
        joined[name] = next(hosts, name)
    return joined
