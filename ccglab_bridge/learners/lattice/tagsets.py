"""What a table shows about its tags: parts of speech, and which of them inflect alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from ccglab_bridge.data.rows import Row, split_tags


def word_classes(rows: Sequence[Row]) -> dict[str, str]:
    """Each bundle's part of speech: its first tag, joined with first tags that take the same lemmas."""
    first = {tags: (split_tags(tags) or ("",))[0] for tags in {row.tags for row in rows}}
    bundles = Counter(row.lemma for row in rows)
    lemmas: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        lemmas[first[row.tags]].update([row.lemma] if bundles[row.lemma] > 1 else [])
    joined = _join(lemmas, Counter(first[row.tags] for row in rows), lambda own, shared: shared > 0.6 * own)
    return {tags: joined[tag] for tags, tag in first.items()}


def find_systems(rows: Sequence[Row], classes: dict[str, str]) -> dict[str, str]:
    """For each part of speech, the one whose morphemes it shares, as adjectives may share the nouns'."""
    tags: dict[str, set[str]] = defaultdict(set)
    for bundle, name in classes.items():
        tags[name].update(set(split_tags(bundle)) - {name})
    return _join(tags, Counter(classes[row.tags] for row in rows), lambda own, shared: shared >= 0.75 * own)


def _join(
    members: dict[str, set[str]], sizes: Counter[str], alike: Callable[[int, int], bool]
) -> dict[str, str]:
    """Map each name to the largest one with which it shares enough members, or to itself."""
    joined: dict[str, str] = {}
    pools: dict[str, set[str]] = {}
    for name in sorted(sizes, key=lambda name: (-sizes[name], name)):
        own = members[name]
        joined[name] = next((host for host, pool in pools.items() if alike(len(own), len(own & pool))), name)
        pools.setdefault(joined[name], set()).update(own)
    return joined
