from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest
from hypothesis import given, strategies as st

from ccglab_bridge.jit import (
    HashTable,
    Int16,
    KernelRunner,
    Single,
    Span,
    compilable,
    keep_best,
    key,
    machine_code,
    stored,
)
from ccglab_bridge.jit.aside import compiling_aside
from ccglab_bridge.jit.runner import expect_work
from ccglab_bridge.jit.storage import as_saved, packed, unpacked


class Entry(NamedTuple):
    score: float
    odd: bool
    where: Span


@compilable
@dataclass(frozen=True)
class Constants:
    small: Sequence[Int16]
    shares: Sequence[Single]
    entries: Sequence[Entry]
    table: HashTable
    scale: float


@compilable
@dataclass
class Toy:
    constants: Constants
    numbers: list[int] = field(default_factory=list)
    ranked: list[Entry] = field(default_factory=list)
    seen: dict[int, int] = field(default_factory=dict)

    def size(self, text: Sequence[int]) -> float:
        return len(text) * self.constants.scale

    def run(
        self, text: Sequence[int], start: int, end: int, repeats: int
    ) -> tuple[Sequence[int], Sequence[Entry]]:
        constants = self.constants
        self.numbers.clear()
        self.ranked.clear()
        for at, letter in enumerate(text):
            where = stored(self.numbers, text[start:end])
            keep_best(self.ranked, 0, Entry(constants.shares[at % 2] * letter, letter % 2 == 1, where), 3)
        for entry in constants.entries[1:]:
            self.ranked.append(entry)
        self.numbers.append(key("name", text[start:], end, constants.small[start % 9 - 4]))
        self.numbers.append(constants.table.get(key("known", len(text)), -1))
        for number in range(repeats):
            self.seen[key("number", number)] = number
        self.numbers.append(self.seen.get(key("number", repeats - 1), -1))
        self.numbers.append(int(self.ranked.pop().score * constants.scale * 100))
        return self.numbers[:], self.ranked[:]


CONSTANTS = Constants(
    [3, -4, 5, 6],
    [0.1, -0.7],
    [Entry(1.5, True, Span(1, 2)), Entry(2.5, False, Span(3, 4))],
    HashTable.of({key("known", size): size * size for size in range(4)}),
    0.3,
)


@pytest.fixture(scope="module")
def runner():
    expect_work(Toy.run, 1e9)
    return KernelRunner(Toy(as_saved(CONSTANTS)))


@given(st.lists(st.integers(0, 0x10FFFF), max_size=6), st.integers(-9, 7), st.integers(-8, 8))
def test_compiled_code_answers_as_the_interpreter_does(runner, text, start, end):
    if start % 9 == 8:
        with pytest.raises(IndexError):
            runner.call(Toy.run, text, start, end, 2)
    else:
        assert tuple(runner.call(Toy.run, text, start, end, 2)) == Toy(as_saved(CONSTANTS)).run(
            text, start, end, 2
        )


def test_a_call_that_outgrows_its_lists_and_dictionaries_gets_larger_ones(runner):
    numbers, _ = runner.call(Toy.run, list(range(800)), 0, 800, 200_000)
    assert (len(numbers), numbers[-2]) == (800 * 800 + 4, 199_999)


def test_arrays_of_another_layout_are_refused():
    arrays = packed(CONSTANTS)
    with pytest.raises(TypeError):
        unpacked(Constants, arrays | {"entries": arrays["small"]})


def test_a_damaged_copy_of_the_machine_code_is_compiled_again(runner):
    code = machine_code.kept_code(Toy.run)
    (path,) = machine_code._folder(Toy.run).glob("*.o")
    path.write_bytes(path.read_bytes()[:-9])
    assert len(machine_code.kept_code(Toy.run)) > len(code) - 9
    assert path.read_bytes().endswith(machine_code.kept_code(Toy.run))


def test_another_process_compiles_while_this_one_works(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert not machine_code.is_kept(Toy.size)
    at_exit = []
    monkeypatch.setattr("atexit.register", at_exit.append)
    with compiling_aside(Toy.size):
        monkeypatch.setattr(machine_code, "_compiled", None)
    assert [wait() for wait in at_exit] == [0]
    expect_work(Toy.size, 1)
    assert KernelRunner(Toy(as_saved(CONSTANTS))).call(Toy.size, [1, 2]) == 0.6
