"""Where the benchmarks find their data, and the inputs that they derive from it."""

import lzma
import os
import random
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from pathlib import Path

from ccglab_bridge.ccg.categories import Atom
from ccglab_bridge.ccg.grammar import Grammar, Pair
from ccglab_bridge.ccg.names import Name, symbol
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.terms import Const, constants, wrap
from ccglab_bridge.data.rows import Row as Word
from ccglab_bridge.engines.ccglab.install import Install, find_ccglab, find_sbcl
from ccglab_bridge.files import write_text
from ccglab_bridge.formats.notation import read_words
from ccglab_bridge.formats.tokens import name_token
from scripts.bench.measuring import SkippedError

_MOST_DERIVATIONS = 100
"""Of a short input. Packing puts us far ahead on the more ambiguous, which have their own job."""


@dataclass(frozen=True, slots=True)
class Bench:
    shared: Path
    """Holds `data/` and `ccglab/`."""
    scratch: Path
    vectors: Path | None

    def file(self, name: str) -> Path:
        if not (self.shared / name).exists():
            raise SkippedError(f"{self.shared / name} is absent")
        return self.shared / name

    def write(self, name: str, lines: Iterable[str]) -> Path:
        write_text(self.scratch / name, "".join(f"{line}\n" for line in lines))
        return self.scratch / name


def ccglab(version: str) -> Install | None:
    homes = filter(None, map(os.environ.get, ("CCGLAB_HOME", "CCGLAB_OTHER_HOME")))
    installs = map(find_ccglab, [*homes, None]) if find_sbcl() else ()
    return next((each for each in installs if each and each.version == version), None)


def needed_ccglab(version: str) -> Install:
    if install := ccglab(version):
        return install
    raise SkippedError(f"needs SBCL, and CCGlab {version} in CCGLAB_HOME or CCGLAB_OTHER_HOME")


def named_by(variable: str, what: str, program: str) -> Path:
    """The file or folder of a peer that is no Python package."""
    if not (os.environ.get(variable) and shutil.which(program)):
        raise SkippedError(f"needs {program}, and {what} in {variable}")
    return Path(os.environ[variable]).resolve()


def _prefixes(copies: int) -> list[str]:
    return ["", *map("".join, islice(product("bdfgkmnpst", ["a", "e"]), copies - 1))]


def with_more_roots(grammar: Grammar, pairs: Sequence[Pair], copies: int) -> tuple[Grammar, list[Pair]]:
    """A MorphoGenLex job repeated, each time with new roots."""
    roots = [entry for entry in grammar.entries if isinstance(entry.category, Atom)]
    items, more = list(grammar.items), list(pairs)
    for prefix in _prefixes(copies)[1:]:

        def renamed(name: Name, prefix: str = prefix) -> Name:
            return symbol(f"{prefix}x{name.text}")

        for root in roots:
            lf = Const(renamed(constants(root.lf)[0].name))
            items.append(replace(root, key=len(items) + 1, form=renamed(root.form), lf=lf))
        for pair in pairs:
            meaning, *functions = reversed(constants(pair.lf))
            lf_of_pair = wrap(Const(renamed(meaning.name)), functions)
            more.append(Pair((renamed(pair.words[0]), *pair.words[1:]), lf_of_pair))
    return Grammar(tuple(items)), more


def with_more_lemmas(words: Sequence[Word], count: int) -> list[Word]:
    """`count` rows: a seeded sample of `words`, repeated if need be with a syllable before each lemma."""
    shuffled = random.Random(1).sample(list(words), len(words))
    prefixes = _prefixes(-(-count // len(words)))
    rows = (Word(start + word.lemma, word.tags, start + word.form) for start in prefixes for word in shuffled)
    return list(islice(rows, count))


def varied(grammar: Grammar, inputs: Sequence[str], count: int) -> list[str]:
    """Up to `count` distinct short inputs: `inputs` with some words changed for others of their tag.

    One in two is also cut short or has two words exchanged, so that not all parse.
    """
    chance, parser = random.Random(count), Parser(grammar)
    tagged: dict[Name, list[Name]] = {}
    for entry in grammar.entries:
        tagged.setdefault(entry.tag, []).append(entry.form)
    known = [words for words in map(read_words, inputs) if words and not parser.unknown(words)]
    found: dict[str, None] = {}
    for original in chance.choices(known, k=10 * count):
        words = [
            chance.choice(tagged[parser.lexicon[word][0].tag]) if chance.random() < 0.3 else word
            for word in original
        ]
        place, change = chance.randrange(len(words)), chance.randrange(4)
        if change == 0:
            words = words[place:]
        elif change == 1:
            words[place - 1], words[place] = words[place], words[place - 1]
        if parser.parse(words, 1).derivations <= _MOST_DERIVATIONS:
            found[" ".join(map(name_token, words))] = None
        if len(found) == count:
            break
    return list(found)


def _largest(corpus: Path) -> Path:
    return max(corpus.glob("*.xz"), key=lambda path: path.stat().st_size)


def first_megabytes(corpus: Path, megabytes: float, folder: Path) -> Path:
    """A folder with the start of the largest `.xz` file of `corpus`, compressed again."""
    with lzma.open(_largest(corpus)) as stream:
        text = stream.read(int(megabytes * 1e6)) + stream.readline()
    folder.mkdir(exist_ok=True)
    (folder / "text.xz").write_bytes(lzma.compress(text, preset=1))
    return folder


def running_text(bench: Bench, tokens: int) -> list[str]:
    """The first lines of the largest corpus file that hold so many tokens."""
    found = []
    with lzma.open(_largest(bench.file("data/corpus")), "rt", encoding="utf-8") as stream:
        for line in stream:
            found.append(line.strip())
            if (tokens := tokens - len(line.split())) <= 0:
                break
    return found


_NOUNS = ["cat", "dog", "hill", "park", "lens", "girl", "boy", "roof"]
_VERBS = ["saw", "found", "drew", "heard"]
_PREPOSITIONS = ["on", "with", "near", "under"]
# Category, our logical form, and NLTK's.
_ENGLISH = [
    (_NOUNS, "N", "!{0}", "{0}"),
    (["the", "one"], "NP/N", r"\n.!{0} n", r"\x.{0}(x)"),
    (_VERBS, r"(S\NP)/NP", r"\o\s.!{0} o s", r"\x y.{0}(x,y)"),
    (_PREPOSITIONS, r"(NP\NP)/NP", r"\o\n.!{0} o n", r"\x y.{0}(x,y)"),
    (_PREPOSITIONS, r"((S\NP)\(S\NP))/NP", r"\o\v\s.!{0} o (v s)", r"\x P y.{0}(x,P(y))"),
]


def english_lexicons() -> tuple[list[str], list[str]]:
    """One application-only grammar, in our notation and in NLTK's."""
    ours, nltk = [], [":- S, NP, N"]
    for words, category, our_lf, nltk_lf in _ENGLISH:
        applying = category.replace("/", "/*").replace("\\", "\\*")
        ours += [f"{word} x := {applying} : {our_lf.format(word)};" for word in words]
        nltk += [f"{word} => {category} {{{nltk_lf.format(word)}}}" for word in words]
    return ours, nltk


def english_sentences(count: int) -> list[str]:
    """Seeded sentences with up to four prepositional phrases."""
    chance = random.Random(count)

    def phrase() -> str:
        return f"{chance.choice(['the', 'one'])} {chance.choice(_NOUNS)}"

    return [
        " ".join(
            [phrase(), chance.choice(_VERBS), phrase()]
            + [f"{chance.choice(_PREPOSITIONS)} {phrase()}" for _ in range(number % 5)]
        )
        for number in range(count)
    ]
