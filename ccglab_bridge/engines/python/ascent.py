"""CCGlab's update schedule and its extrapolation, in single floats."""

from collections.abc import Callable, Sequence

import numpy as np

from ccglab_bridge import progress
from ccglab_bridge.ccg.ccglab_order.expansion import Singles
from ccglab_bridge.ccg.ccglab_order.singles import shortest
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.python.derivatives import Derivative
from ccglab_bridge.errors import ScoreOverflowError

_SETTLED = np.float32(0.001)


def ascend(
    stored: Sequence[float],
    derivatives: Sequence[Derivative],
    settings: Settings,
    after_pass: Callable[[int, list[float]], None] | None = None,
) -> list[float]:
    """After each pair *every* key moves, by the latest derivative that any pair gave it."""
    weights = np.array(stored, dtype=np.float32)
    latest, step = np.zeros_like(weights), np.zeros_like(weights)
    scaled = [(places, np.float32(settings.alpha0) * values) for places, values in derivatives]
    passes = settings.passes
    history = []
    with progress.task("Updating weights", passes) as advance, np.errstate(all="ignore"):
        for done in range(passes):
            times = np.arange(done * len(scaled) + 1, (done + 1) * len(scaled) + 1).astype(np.float32)
            for (places, values), decay in zip(scaled, 1 + np.float32(settings.c) * times, strict=True):
                latest[places] = values
                weights += np.divide(latest, decay, out=step)
            if settings.extrapolate:
                history.append(weights.copy())
            if after_pass and np.isfinite(weights).all():
                after_pass(done + 1, list(map(shortest, weights)))
            advance(1)
        if settings.extrapolate:
            weights = _extrapolate(*history)
    if not np.isfinite(weights).all():
        raise ScoreOverflowError(
            "floating-point overflow: a weight no longer fits a single float; lower alpha0"
        )
    return list(map(shortest, weights))


def _extrapolate(first: Singles, second: Singles, third: Singles, fourth: Singles) -> Singles:
    """Cabay and Jackson's (1976) minimal polynomial extrapolation of four passes."""
    settled = np.min(np.abs(np.diff([first, second, third, fourth], axis=0)), axis=0) <= _SETTLED
    span, last = (second - first) + (third - second), third - fourth
    divisor = 1 + (2 * last) / span
    limit = ((second * (last / span) + third * (last / span)) + fourth) / divisor
    # On dividing by zero CCGlab answers half the largest float; the last pass is the better answer.
    return np.where(settled | (span == 0) | (divisor == 0), fourth, limit)
