"""L-BFGS in single precision. scipy's spends longer on its own vectors than the loss takes here."""

from collections import deque
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float32]

_MEMORY = 4
_SETTLED = 1e-4


def dot(one: Vector, other: Vector) -> float:
    """Not by BLAS, whose sums depend on the number of threads."""
    return float(np.einsum("i,i", one, other))


def minimise(loss: Callable[[Vector], tuple[float, Vector]], point: Vector, rounds: int) -> Vector:
    """Descend from `point`, given a function for the value and the gradient."""
    value, gradient = loss(point)
    history: deque[tuple[Vector, Vector, float]] = deque(maxlen=_MEMORY)
    for _ in range(rounds):
        direction, pulls = -gradient, []
        for step, bend, curve in reversed(history):
            pulls.append(dot(step, direction) / curve)
            direction -= pulls[-1] * bend
        direction *= history[-1][2] / dot(history[-1][1], history[-1][1]) if history else 0.05
        for (step, bend, curve), pull in zip(history, reversed(pulls), strict=True):
            direction += (pull - dot(bend, direction) / curve) * step
        for _ in range(12):
            new_value, new_gradient = loss(point + direction)
            if new_value <= value + 1e-4 * dot(gradient, direction):
                break
            direction *= 0.3
        else:
            break
        point = point + direction
        if len(history) == _MEMORY and value - new_value < _SETTLED * value:
            break
        bend = new_gradient - gradient
        if (curve := dot(direction, bend)) > 1e-12:
            history.append((direction, bend, curve))
        value, gradient = new_value, new_gradient
    return point
