"""Arithmetic on single-precision arrays, which compiles to vector instructions.

Compiled, a sum is added up in another order, and so differs in its last digits. A kernel that has a `Vector`
is therefore never interpreted, which would also take far too long. Its indexes are not checked.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.jit.registry import compilable

Vector: TypeAlias = NDArray[np.float32]
"""As a kernel's field, it is changed in place, and its owner sees the changes."""


@compilable
def erase(target: Vector) -> None:
    for at in range(len(target)):
        target[at] = 0


@compilable
def add_multiple(target: Vector, source: Vector, factor: float) -> None:
    """As far as `source` reaches."""
    single = np.float32(factor)
    for at in range(len(source)):
        target[at] += single * source[at]


@compilable
def dot(one: Vector, other: Vector) -> float:
    total = np.float32(0)
    for at in range(len(one)):
        total += one[at] * other[at]
    return float(total)
