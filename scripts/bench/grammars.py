"""A grammar writer's commands, beside CCGlab's type-raising compiler and UBL."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ccglab_bridge import read_grammar, read_pairs
from scripts.bench.inputs import Bench, named_by, needed_ccglab
from scripts.bench.measuring import Measure, Row, beside, bridge, call, measure, peer_call
from scripts.bench.parsing import parsed
from scripts.plain_ccglab import raising_command

_CLAUSES = Path(__file__).parents[2] / "grammars/turkish-clauses.ccg"
_SIZES = (20, 2000)
_NOUNS = [("adam", "ı", "man"), ("kadın", "ı", "woman"), ("kız", "ı", "girl"), ("kuş", "u", "bird")]
_ADJECTIVES = [("yaşlı", "old"), ("küçük", "small")]
_VERBS = [("gördü", "see"), ("sevdi", "love")]
_GEO250_FOLD = 3


def _clauses(count: int) -> list[tuple[str, str]]:
    """Seeded sentences of `_CLAUSES`, of three to nine words, each with its logical form."""
    chance = random.Random(count)

    def phrase(accusative: bool) -> tuple[str, str]:
        noun, vowel, constant = chance.choice(_NOUNS)
        words, lf = noun + vowel * accusative, f"!{constant}"
        for adjective, constant in chance.choices(_ADJECTIVES, k=chance.randrange(4)):
            words, lf = f"{adjective} {words}", f"(!{constant} {lf})"
        return words, lf

    def clause() -> tuple[str, str]:
        (subject, agent), (thing, patient) = phrase(False), phrase(True)
        verb, constant = chance.choice(_VERBS)
        return f"{subject} {thing} {verb}", f"!past (!{constant} {patient} {agent})"

    return [clause() for _ in range(count)]


def written_words(bench: Bench) -> Iterator[Row]:
    for count in _SIZES:
        inputs = bench.write("written.txt", (words for words, _ in _clauses(count)))
        yield Row("`parse --segment`", f"{count:,} sentences", *parsed(_CLAUSES, inputs))


def suite(bench: Bench) -> Iterator[Row]:
    for count in _SIZES:
        tests = bench.write("suite.supervision", (f"{words} : {lf};" for words, lf in _clauses(count)))
        command, api = measure(bridge("evaluate", _CLAUSES, tests)), measure(call("suite", _CLAUSES, tests))
        yield Row("`evaluate GRAMMAR`", f"{count:,} tests", command, api)


def realize(bench: Bench) -> Iterator[Row]:
    for count in _SIZES:
        forms = bench.write("forms.txt", (lf for _, lf in _clauses(count)))
        command, api = measure(bridge("generate", _CLAUSES), forms), measure(call("realize", _CLAUSES, forms))
        note = f"{int(api.answer):,} generated"
        yield Row("`generate GRAMMAR`", f"{count:,} logical forms", command, api, note=note)


def _verb_entries(count: int) -> Iterator[str]:
    chance = random.Random(count)
    for number in range(count):
        category = rf"(S[tense=t{chance.randrange(5)}]\NP)/NP[case=c{chance.randrange(8)}]"
        yield f"v{number} v := {category} : !v{number};"


def _plain_raising(bench: Bench, grammar: Path) -> Measure:
    return measure(raising_command(needed_ccglab("7.3"), read_grammar(grammar), bench.scratch))


def type_raise(bench: Bench) -> Iterator[Row]:
    for count in (10, 1000):
        grammar = bench.write("verbs.ccg", _verb_entries(count))
        command = measure(bridge("type-raise", grammar, "--tags", "v", "-o", bench.scratch / "raised.ccg"))
        row = Row("`type-raise`", f"{count:,} verbs", command, measure(call("raise_types", grammar)))
        yield beside(row, "plain CCGlab 7.3", partial(_plain_raising, bench, grammar))


def _ubl(bench: Bench) -> Measure:
    home, classes = named_by("UBL_HOME", "a copy of github.com/jimwhite/UBL", "javac"), bench.scratch / "ubl"
    experiment = home / "experiments/geo250-funql"
    measure(
        [
            "javac",
            "-encoding",
            "latin1",
            "-d",
            classes,
            "-sourcepath",
            home / "src",
            experiment / "DevTrain.java",
        ]
    )
    return peer_call("ubl_learn", experiment, classes, _GEO250_FOLD)


def _learned(bench: Bench, name: str) -> Row:
    pairs = bench.file(f"data/geoquery/{name}.supervision")
    names = pairs.with_name("names.ccg")
    command = measure(
        bridge("learn", pairs, "--lexicon", names, "-o", bench.scratch / "learned.ccg", "--force")
    )
    size = f"{pairs.parent.name}, {len(read_pairs(pairs))} pairs"
    return Row("`learn` from meanings", size, command, measure(call("learn_from_meanings", pairs, names)))


def geoquery(bench: Bench) -> Iterator[Row]:
    yield beside(_learned(bench, f"geo250-turkish/fold-{_GEO250_FOLD}-train"), "UBL", partial(_ubl, bench))
    yield _learned(bench, "geo880-english/train")
