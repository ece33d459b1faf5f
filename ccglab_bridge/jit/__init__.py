"""Hot loops that are written once, in plain Python, and compiled by numba when there is enough to do.

A kernel is a dataclass marked `@compilable`. Its methods use numbers, NamedTuples of numbers, and its fields:

    Sequence[T], `HashTable`  read-only data, which `storage` saves as arrays
    list[T], dict[int, int]   scratch space and caches; they are emptied between two calls, all at once, if
                              one is full. `ROOMY` marks a list that is to hold more than the others
    `Vector`                  floats that are changed in place; see `vectors`
    another such dataclass

Text is a sequence of code points, and `key` names anything by one integer. A method makes no new objects. It
must not read a slice of a list after the list was overwritten, since compiled slices share its memory.

Compiling takes seconds, and a few words take milliseconds, so a `KernelRunner` interprets at first. Both
ways give the same answers. numba's own classes would not allow that, and cannot be cached on disk.
"""

from ccglab_bridge.jit.keys import HashTable, key
from ccglab_bridge.jit.memory import ROOMY
from ccglab_bridge.jit.registry import compilable
from ccglab_bridge.jit.runner import KernelRunner, expect_work
from ccglab_bridge.jit.sequences import (
    NOWHERE,
    Span,
    Text,
    add_scaled,
    append_coarse,
    contains,
    keep_best,
    letters_of,
    prefetch,
    rectified_dot,
    stored,
    text_of,
)
from ccglab_bridge.jit.storage import Int16, Int32, Single
from ccglab_bridge.jit.vectors import Vector, add_multiple, dot, erase

__all__ = [
    "NOWHERE",
    "ROOMY",
    "HashTable",
    "Int16",
    "Int32",
    "KernelRunner",
    "Single",
    "Span",
    "Text",
    "Vector",
    "add_multiple",
    "add_scaled",
    "append_coarse",
    "compilable",
    "contains",
    "dot",
    "erase",
    "expect_work",
    "keep_best",
    "key",
    "letters_of",
    "prefetch",
    "rectified_dot",
    "stored",
    "text_of",
]
