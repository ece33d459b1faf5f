"""Reading, writing and converting CCGlab's files. The suffix chooses the format."""

from collections.abc import Sequence
from pathlib import Path

from ccglab_bridge.ccg.grammar import Grammar, Judgment, Pair
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import read_text, refuse_overwrite, write_text
from ccglab_bridge.formats import compiled, source, suites

GRAMMAR_SUFFIXES = (".ccg", ".ded", ".ind", ".ccg.lisp")
SUPERVISION_SUFFIXES = (".supervision", ".sup")


def suffix_of(path: str | Path, suffixes: Sequence[str]) -> str:
    """Which of `suffixes` the name ends in; any other name is an error."""
    for suffix in suffixes:
        if Path(path).name.lower().endswith(suffix):
            return suffix
    raise InputError(f"the name must end in {', '.join(suffixes[:-1])} or {suffixes[-1]}", path)


def read_grammar(path: str | Path) -> Grammar:
    """A CCGlab grammar, with its weights and scoring.

    Args:
        path: A `.ccg`, `.ded`, `.ind` or `.ccg.lisp` file.
    """
    is_source = suffix_of(path, GRAMMAR_SUFFIXES) == ".ccg"
    read = source.grammar_from_source if is_source else compiled.grammar_from_compiled
    return read(read_text(path), path)


def write_grammar(grammar: Grammar, path: str | Path) -> None:
    """Write a grammar atomically.

    Args:
        grammar: With the weights and scoring to keep.
        path: Its suffix chooses the format: `.ccg`, `.ded`, `.ind` or `.ccg.lisp`.
    """
    is_source = suffix_of(path, GRAMMAR_SUFFIXES) == ".ccg"
    write_text(path, (source.grammar_source if is_source else compiled.compiled_grammar_text)(grammar))


def read_pairs(path: str | Path) -> list[Pair]:
    """Supervision: inputs with their logical forms.

    Args:
        path: A `.supervision` or `.sup` file.
    """
    is_source = suffix_of(path, SUPERVISION_SUFFIXES) == ".supervision"
    read = source.pairs_from_source if is_source else compiled.pairs_from_compiled
    return read(read_text(path), path)


def read_suite(path: str | Path) -> list[Judgment]:
    """A test suite: inputs that must parse, must not parse, or must rank a meaning first.

    Args:
        path: A `.supervision` or `.sup` file.
    """
    if suffix_of(path, SUPERVISION_SUFFIXES) == ".sup":
        return [Judgment(pair.words, pair.lf, line=pair.line) for pair in read_pairs(path)]
    if tests := suites.suite_from_source(read_text(path), path):
        return tests
    raise InputError("no tests; they look like `ev ler;`, `* ler ev;` and `ev ler : !plu !ev;`", path)


def write_pairs(pairs: Sequence[Pair], path: str | Path) -> None:
    """Write supervision atomically.

    Args:
        pairs: Inputs with their logical forms.
        path: Its suffix chooses the format: `.supervision` or `.sup`.
    """
    is_source = suffix_of(path, SUPERVISION_SUFFIXES) == ".supervision"
    write_text(path, (source.pairs_source if is_source else compiled.compiled_pairs_text)(pairs))


def convert(input_path: str | Path, output_path: str | Path) -> None:
    """Write a grammar, or supervision, in another of its formats.

    Args:
        input_path: The file to read.
        output_path: The file to write; its suffix chooses the format.
    """
    refuse_overwrite(output_path, [input_path])
    if suffix_of(input_path, GRAMMAR_SUFFIXES + SUPERVISION_SUFFIXES) in GRAMMAR_SUFFIXES:
        write_grammar(read_grammar(input_path), output_path)
    else:
        write_pairs(read_pairs(input_path), output_path)
