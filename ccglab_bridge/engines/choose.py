"""Choosing an engine by name."""

from pathlib import Path

from ccglab_bridge.engines.protocol import Engine
from ccglab_bridge.errors import InputError


def choose_engine(name: str = "auto", home: str | Path | None = None) -> Engine:
    """An engine to train, rank and parse with.

    Args:
        name: `python`, `ccglab`, which never falls back, or `auto`: CCGlab if it and SBCL are found.
        home: CCGlab's folder; by default `CCGLAB_HOME`.
    """
    if name not in ("auto", "ccglab", "python"):
        raise InputError(f"unknown engine {name!r}; choose auto, ccglab or python")
    if name != "python":
        from ccglab_bridge.engines.ccglab.install import find_ccglab, find_sbcl

        if name == "ccglab" or home is not None or (find_ccglab() and find_sbcl()):
            from ccglab_bridge.engines.ccglab.engine import CCGlabEngine

            return CCGlabEngine(home)
    from ccglab_bridge.engines.python.engine import PythonEngine

    return PythonEngine()
