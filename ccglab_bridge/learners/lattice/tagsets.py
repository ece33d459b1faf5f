"""What a table shows about its tags: parts of speech, and which of them inflect alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags


def word_classes(rows: Sequence[Row]) -> dict[str, str]:
    """Each bundle's part of speech: its first tag, joined with first tags that take the same lemmas."""
    first = {tags: (Tags(tags).parts or ("",))[0] for tags in {row.tags for row in rows}}
    bundles = Counter(row.lemma for row in rows)
    lemmas: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        lemmas[first[row.tags]].update([row.lemma] if bundles[row.lemma] > 1 else [])

    def alike(name: str, host: str, shared: int) -> bool:
        # `V.PTCP` is a kind of `V`; a table with no parts of speech shares its lemmas both ways.
        mutual = shared > max(2, 0.6 * len(lemmas[name]), 0.4 * len(lemmas[host]))
        return mutual or name.startswith(host + ".")

    joined = _join(lemmas, Counter(first[row.tags] for row in rows), alike)
    return {tags: joined[tag] for tags, tag in first.items()}


def find_systems(rows: Sequence[Row], classes: dict[str, str]) -> dict[str, str]:
    """For each part of speech, the one whose morphemes it shares, as adjectives may share the nouns'."""
    tags: dict[str, set[str]] = defaultdict(set)
    for bundle, name in classes.items():
        tags[name].update(set(Tags(bundle).parts) - {name})
    sizes = Counter(classes[row.tags] for row in rows)
    return _join(tags, sizes, lambda name, _, shared: shared >= 0.75 * len(tags[name]) > 0)


def _join(
    members: dict[str, set[str]], sizes: Counter[str], alike: Callable[[str, str, int], bool]
) -> dict[str, str]:
    """Map each name to the largest one that is like it, given how many members they share, or to itself."""
    joined: dict[str, str] = {}
    for name in sorted(sizes, key=lambda name: (-sizes[name], name)):
        hosts = (host for host in joined.values() if alike(name, host, len(members[name] & members[host])))
        joined[name] = next(hosts, name)
    return joined
