"""`parse` beside NLTK and beside CCGlab 7.3."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.files import read_text
from ccglab_bridge.formats.ccglab_files import read_grammar
from ccglab_bridge.formats.notation import read_words
from scripts.bench.inputs import Bench, english_lexicons, english_sentences, needed_ccglab, varied
from scripts.bench.measuring import FailedError, Measure, Row, beside, bridge, call, measure, peer_call
from scripts.plain_ccglab import parsing_command

_PLAIN = "plain CCGlab 7.3"
_VARIED = 1000
_AMBIGUOUS = [
    ("turkish-segments", "off", "adım lar ı nda"),
    ("turkish-segments", "on", "ad lar ı n da"),
    ("noqnoc", "off", "john knows mary knows john knows mary loves john"),
    ("noqnoc", "on", "john knows mary knows john knows mary knows john loves mary"),
]


def parsed(grammar: Path, inputs: Path, best: int = 3, normal_form: str = "on") -> tuple[Measure, Measure]:
    switch = "--normal-form" if normal_form == "on" else "--no-normal-form"
    command = measure(bridge("parse", grammar, switch, "--best", best, "--format", "json"), inputs)
    return command, measure(call("parse", grammar, inputs, best, normal_form))


def _checked(row: Row) -> Row:
    if not (row.api and row.peer):
        return row
    if row.api.answer != row.peer.answer:
        raise FailedError(
            f"{row.input}: {row.api.answer} derivations, but {row.peer_name} has {row.peer.answer}"
        )
    return replace(row, note=f"{int(row.api.answer):,} derivations on both sides")


def _plain(bench: Bench, path: Path, inputs: Path, normal_form: str = "on", ranked: bool = True) -> Measure:
    grammar = replace(read_grammar(path), scoring=Scoring(normal_form=normal_form == "on"))
    words = list(map(read_words, read_text(inputs).splitlines()))
    return measure(parsing_command(needed_ccglab("7.3"), grammar, words, bench.scratch, ranked))


def nltk(bench: Bench) -> Iterator[Row]:
    our_lines, nltk_lines = english_lexicons()
    grammar, lexicon = bench.write("english.ccg", our_lines), bench.write("english.nltk", nltk_lines)
    for count in (5, 100, 1000):
        inputs = bench.write("sentences.txt", english_sentences(count))
        row = Row("`parse`", f"{count:,} sentences", *parsed(grammar, inputs))
        if count <= 100:
            row = _checked(
                beside(row, "`nltk.ccg`", partial(peer_call, "nltk_parse", lexicon, inputs, needs="nltk"))
            )
        yield row


def real_grammars(bench: Bench) -> Iterator[Row]:
    for path in sorted(bench.file("ccglab/conformance").glob("*/grammar.ccg.lisp")):
        cases = json.loads(read_text(path.with_name("expected.json")))["cases"]
        recorded = [case["input"] for case in cases]
        for kind, lines in (
            ("recorded", recorded),
            ("varied", varied(read_grammar(path), recorded, _VARIED)),
        ):
            inputs = bench.write("inputs.txt", lines)
            size = f"{path.parent.name}, {len(lines):,} {kind} inputs"
            row = Row("`parse --best 1`", size, *parsed(path, inputs, 1))
            yield _checked(beside(row, _PLAIN, partial(_plain, bench, path, inputs)))


def ambiguous(bench: Bench) -> Iterator[Row]:
    suffixes = [rf"s x := NP\NP : \x.!f{number} x;" for number in range(10)]
    grammar = bench.write("suffixes.ccg", ["stem x := NP : !stem;", *suffixes])
    for count in (6, 12):
        inputs = bench.write("input.txt", ["stem" + " s" * count])
        size = f"{count} suffixes of 10 entries each"
        yield Row("`parse --best 1`", size, *parsed(grammar, inputs, 1))
    for name, normal_form, words in _AMBIGUOUS:
        path, inputs = (
            bench.file(f"ccglab/conformance/{name}/grammar.ccg.lisp"),
            bench.write("input.txt", [words]),
        )
        size = f"{name}, {len(words.split())} tokens, normal form {normal_form}"
        row = Row("`parse --best 1`", size, *parsed(path, inputs, 1, normal_form))
        yield _checked(beside(row, _PLAIN, partial(_plain, bench, path, inputs, normal_form, ranked=False)))
