"""The recipe's keys: `grammars/ustun.toml`, under a user's file, under single settings."""

import math
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from ccglab_bridge.ccg.grammar import Estimator
from ccglab_bridge.data.embedding import Word2Vec
from ccglab_bridge.errors import InputError, in_file
from ccglab_bridge.files import read_text, shipped
from ccglab_bridge.learners.morphogenlex.choose import Candidates
from ccglab_bridge.learners.morphogenlex.genlex import Order, Templates

RUNGS = {"as-written": "thesis", "open-choices": "thesis", "morphotactics": "ours", "extended": "ours"}
"""The ladder from the bottom, and whose method each rung is."""
MAIN_RUNG = "open-choices"
"""The rung that stands for the run."""

Keys: TypeAlias = dict[str, Any]
"""Values by dotted name, such as `word2vec.window`."""


@dataclass(frozen=True, slots=True)
class Rung:
    """Each field but the name is a key of the recipe, which explains it."""

    name: str
    splits: Literal["threshold", "counted"]
    templates: Templates
    rivals: bool
    order: Order
    estimator: Estimator
    iterations: int
    alpha0: float
    c: float
    candidates: Candidates | Literal["grammar"]


_RUNG_KEYS = [field.name for field in fields(Rung)][1:]
_WORDS = {
    "score": ("test", "tuning"),
    "splits": ("threshold", "counted"),
    "templates": get_args(Templates),
    "order": get_args(Order),
    "estimator": get_args(Estimator),
    "candidates": (*get_args(Candidates), "grammar"),
}
_COUNT, _SEED = (1, 10_000), (0, 2**32 - 1)
_RANGES = {
    **dict.fromkeys(("splits_without_vectors", "dimensions", "window", "min_count"), _COUNT),
    **dict.fromkeys(("iterations", "epochs", "alpha0", "c"), (0, 10_000)),
    "test_words": (1, 1_000_000),
    "threshold": (-1, 1),
    "seed": _SEED,
    "test_seed": _SEED,
}
_LISTS = ("tables", "corpus")
_PATHS = (*_LISTS, "scheme", "vectors")


@dataclass(frozen=True, slots=True)
class Recipe:
    """Each field is a key of `grammars/ustun.toml`, which explains it."""

    tables: list[str]
    scheme: str
    test_words: int
    test_seed: int
    score: Literal["test", "tuning"]
    lattice: bool
    corpus: list[str]
    vectors: str
    threshold: float
    splits_without_vectors: int
    seed: int
    word2vec: Word2Vec
    rungs: tuple[Rung, ...]
    changed: Keys
    """The keys whose values are not the shipped recipe's."""


def default_recipe_path() -> Path:
    return shipped("grammars") / "ustun.toml"


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from _flat(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]


def _read(path: Path) -> Keys:
    try:
        return dict(_flat(tomllib.loads(read_text(path))))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not TOML: {error}", path) from None


def _checked(key: str, value: Any, defaults: Keys) -> Any:
    section, _, name = key.rpartition(".")
    example = defaults.get(name if section in RUNGS and name in _RUNG_KEYS else key)
    if example is None:
        near = get_close_matches(key, defaults, 1) or [each for each in defaults if each.endswith(f".{key}")]
        hint = f"did you mean {near[0]}?" if near else f"the keys are in {default_recipe_path()}"
        raise InputError(f"the recipe has no key {key}; {'N is iterations' if name == 'N' else hint}")
    if name in _LISTS:
        value = [value] if isinstance(value, str) else value
        are_names = isinstance(value, list) and all(isinstance(each, str) and each for each in value)
        fits = are_names and bool(value or name == "corpus")
        wanted = 'a name, or a list such as ["a.txt", "b.txt"]'
    elif name in _WORDS:
        fits, wanted = value in _WORDS[name], f"one of {', '.join(_WORDS[name])}"
    elif name in _RANGES:
        (least, most), whole = _RANGES[name], isinstance(example, int)
        fits = type(value) in (int, type(example)) and math.isfinite(value) and least <= value <= most
        wanted = f"a {'whole ' * whole}number from {least} to {most:,}"
        value = type(example)(value) if fits else value
    else:
        fits = type(value) is type(example) and value != ""
        wanted = "true or false" if isinstance(example, bool) else "a name in quotes"
    if not fits:
        raise InputError(f"{key} is {value!r}; it must be {wanted}")
    return value


def read_settings(settings: Iterable[str]) -> Keys:
    """`KEY=VALUE` texts. A value is TOML, or else a bare word; commas part the files of a list."""
    keys: Keys = {}
    for setting in settings:
        key, equals, text = map(str.strip, setting.partition("="))
        if not equals:
            raise InputError(f"a setting is KEY=VALUE, as in threshold=0.4; found {setting!r}")
        try:
            keys[key] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            keys[key] = text.split(",") if key in _LISTS else text
    return keys


def _users_keys(path: Path, defaults: Keys) -> Keys:
    """A file that the recipe names is looked for beside it first."""

    def located(name: str) -> str:
        beside = path.parent / name
        is_file_name = "." in name or "/" in name or beside.is_file()
        return str(beside) if beside.exists() and is_file_name else name

    with in_file(path):
        keys = {key: _checked(key, value, defaults) for key, value in _read(path).items()}
    for key in keys.keys() & _PATHS:
        keys[key] = list(map(located, keys[key])) if key in _LISTS else located(keys[key])
    return keys


def read_recipe(path: str | Path | None = None, settings: Mapping[str, Any] | None = None) -> Recipe:
    """The shipped recipe, changed by the file `path` and then by `settings`."""
    shipped_keys = _read(default_recipe_path())
    defaults = {key: _checked(key, value, shipped_keys) for key, value in shipped_keys.items()}
    keys = defaults | (_users_keys(Path(path), defaults) if path else {})
    keys |= {key: _checked(key, value, defaults) for key, value in (settings or {}).items()}
    changed = {key: value for key, value in keys.items() if value != defaults.get(key)}
    rungs = tuple(
        Rung(name, **{key: keys.get(f"{name}.{key}", keys[key]) for key in _RUNG_KEYS}) for name in RUNGS
    )
    word2vec = {key.removeprefix("word2vec."): keys[key] for key in keys if key.startswith("word2vec.")}
    word2vec |= {"epochs": word2vec["epochs"] or None, "seed": keys["seed"]}
    plain = {key: value for key, value in keys.items() if "." not in key and key not in _RUNG_KEYS}
    return Recipe(**plain, word2vec=Word2Vec(**word2vec), rungs=rungs, changed=changed)
