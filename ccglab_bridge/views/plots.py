"""Plots as SVG: black on white, sized for a paper's text width, with text kept as text."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LinearSegmentedColormap, Normalize, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ccglab_bridge.evaluation.browsing import Grid
from ccglab_bridge.evaluation.records import Band
from ccglab_bridge.views.terminal import printable

_DARK, _LIGHT, _WARM = "#1f5c99", "#a9c8e4", "#b5482a"
_BLUES = ("#e6eff8", _LIGHT, "#5b9bd0", _DARK, "#0b2f5e")
_SMALL = (4.4, 2.8)
_CELL_INCHES = 0.19
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "ccglab-bridge",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "legend.frameon": False,
}


@contextmanager
def _axes(size: tuple[float, float]) -> Iterator[Axes]:
    # The user's matplotlibrc must not change the bytes; the viewer's fonts supply missing glyphs.
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure(figsize=size).add_subplot()


def _svg(axes: Axes) -> str:
    text = io.StringIO()
    figure = axes.get_figure()
    assert isinstance(figure, Figure)
    figure.savefig(text, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def _cells(axes: Axes, grid: Grid, norm: Normalize) -> QuadMesh:
    values = np.ma.masked_invalid(np.array(grid.values, dtype=float))
    palette = LinearSegmentedColormap.from_list("blues", _BLUES).with_extremes(bad="white")
    mesh = axes.pcolormesh(values, cmap=palette, norm=norm, edgecolors="#e9e9e9", linewidth=0.3)
    axes.set_xticks(np.arange(len(grid.columns)) + 0.5, map(printable, grid.columns), rotation=90)
    axes.set_yticks(np.arange(len(grid.rows)) + 0.5, map(printable, grid.rows))
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.invert_yaxis()
    axes.tick_params(length=0, labelsize=8)
    axes.spines[:].set_visible(False)
    axes.set_position((0, 0, 1, 1))
    return mesh


def heat_map(grid: Grid) -> str:
    """Weights by morpheme and function: bluer is heavier, and white is no entry."""
    weights = [value for row in grid.values for value in row if value is not None]
    with _axes((_CELL_INCHES * len(grid.columns), 0.75 * _CELL_INCHES * len(grid.rows))) as axes:
        mesh = _cells(axes, grid, Normalize(min(weights), max(weights)))
        axes.set(xlabel="Function", ylabel="Morpheme")
        height = min(1.0, 12 / len(grid.rows))
        scale = axes.inset_axes((1 + 0.7 / len(grid.columns), 1 - height, 0.6 / len(grid.columns), height))
        bar = axes.figure.colorbar(mesh, cax=scale, label="Weight")
        scale.spines[:].set_visible(False)
        if bar.solids:
            bar.solids.set_rasterized(False)
            bar.solids.set_edgecolor("face")
        return _svg(axes)


def confusion_matrix(grid: Grid) -> str:
    """Counts by right function (rows) and predicted function (columns)."""
    counts = [(x, y, count) for y, row in enumerate(grid.values) for x, count in enumerate(row) if count]
    most = max(count for _, _, count in counts)
    cell = _CELL_INCHES * max(1.15, len(f"{most:.0f}") / 3)
    norm = PowerNorm(0.5, 0, most)
    with _axes((cell * len(grid.columns), cell * len(grid.rows))) as axes:
        _cells(axes, grid, norm)
        axes.set(xlabel="Predicted function", ylabel="Right function")
        for x, y, count in counts:
            colour = "white" if norm(count) > 0.6 else "black"
            label = axes.text(
                x + 0.5, y + 0.55, f"{count:.0f}", ha="center", va="center", size=6.5, color=colour
            )
            label.set_in_layout(False)
        return _svg(axes)


def accuracy_bars(bands: Sequence[Band]) -> str:
    """Accuracy by number of suffixes."""
    places = np.arange(len(bands))
    series = (
        ("Ranked first", -0.2, _DARK, [100 * band.first / band.words for band in bands]),
        ("In the best three", 0.2, _LIGHT, [100 * band.in_best_three / band.words for band in bands]),
    )
    with _axes(_SMALL) as axes:
        for label, shift, colour, shares in series:
            axes.bar_label(
                axes.bar(places + shift, shares, 0.38, color=colour, label=label), fmt="%.0f", size=8
            )
        axes.set_xticks(places, [f"{band.suffixes}\n({band.words:,})" for band in bands])
        axes.set(xlabel="Suffixes (test words)", ylabel="Right meaning (%)", ylim=(0, 108))
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
        return _svg(axes)


def cosine_histogram(cosines: Sequence[float], threshold: float) -> str:
    """The cosines at candidate boundaries, on either side of the threshold."""
    step = 0.025
    first, last = np.floor((min(*cosines, threshold) - threshold) / step), np.ceil((1 - threshold) / step)
    edges = threshold + step * np.arange(first - 1, max(last, 0) + 2)
    values = np.array(cosines)
    with _axes(_SMALL) as axes:
        for label, colour, side in (
            ("Fails", _LIGHT, values < threshold),
            ("Passes", _DARK, values >= threshold),
        ):
            counts, _ = np.histogram(values[side], edges)
            axes.stairs(counts, edges, fill=True, color=colour, label=f"{label} ({side.sum():,})")
        axes.axvline(threshold, color=_WARM, linestyle="--", linewidth=1, label=f"Threshold {threshold:g}")
        axes.set(xlabel="Cosine across the boundary", ylabel="Boundaries")
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.legend(loc="lower center", bbox_to_anchor=(0.45, 1), ncols=3, columnspacing=1, handlelength=1.3)
        return _svg(axes)


def line_plot(series: Mapping[str, Sequence[Sequence[float]]], x_label: str, y_label: str) -> str:
    """Named lines through (x, y) points, told apart in grey scale too."""
    looks = cycle(zip((_DARK, _WARM, "#3d8b5f", "#555555"), ("o-", "s--", "^-.", "d:"), strict=True))
    with _axes(_SMALL) as axes:
        lines = [
            axes.plot([x for x, _ in points], [y for _, y in points], look, color=colour, markersize=3.5)[0]
            for points, (colour, look) in zip(series.values(), looks, strict=False)
        ]
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.legend(lines, list(series), loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
        return _svg(axes)
