"""What this machine has of the programs and data that the theses' runs can use."""

import os
import platform
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ccglab_bridge import __version__
from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.data.corpus.streams import expand_folders
from ccglab_bridge.data.download import VECTORS
from ccglab_bridge.data.turkish.childes import childes_files
from ccglab_bridge.engines.ccglab.engine import CCGlabEngine
from ccglab_bridge.engines.ccglab.install import HOW_TO_GET_CCGLAB, HOW_TO_GET_SBCL, find_ccglab, find_sbcl
from ccglab_bridge.engines.ccglab.sbcl import sbcl_version
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.python.engine import PythonEngine
from ccglab_bridge.errors import BridgeError, EngineError
from ccglab_bridge.experiments.ustun.sources import DEFAULT_DATA, WHERE_TO_GET_VECTORS, sigmorphon_tables
from ccglab_bridge.files import cache_folder, shipped
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs


@dataclass(frozen=True, slots=True)
class Requirement:
    subject: str
    state: Literal["ok", "missing", "broken"]
    detail: str
    remedy: str = ""


def _sbcl() -> Requirement:
    if (sbcl := find_sbcl()) is None:
        return Requirement("SBCL", "missing", "not on PATH", f"Only CCGlab needs it; {HOW_TO_GET_SBCL}.")
    try:
        return Requirement("SBCL", "ok", f"{sbcl_version(sbcl)} at {sbcl}")
    except EngineError as error:
        return Requirement("SBCL", "broken", str(error), f"Remove it, and {HOW_TO_GET_SBCL}.")


def _try_out(home: str | Path | None) -> None:
    """Train an example with both engines. A scratch cache makes sure that CCGlab really runs."""
    example = shipped("grammars") / "turkish-nouns.ccg"
    grammar, pairs = read_grammar(example), read_pairs(example.with_suffix(".supervision"))
    with tempfile.TemporaryDirectory() as cache:
        engine = CCGlabEngine(home, cache)
        settings = Settings(Scoring("ccglab", engine.version))
        ours, theirs = (each.train(grammar, pairs, settings).items for each in (PythonEngine(), engine))
    if any(abs(a.weight - b.weight) > 1e-5 for a, b in zip(ours, theirs, strict=True)):
        raise EngineError(f"{engine.install.source} trains other weights than CCGlab {engine.version} does")


def _ccglab(home: str | Path | None, can_run: bool) -> Requirement:
    try:
        if (install := find_ccglab(home)) is None:
            remedy = f"The Python engine gives the same weights. To run the real one, {HOW_TO_GET_CCGLAB}."
            return Requirement("CCGlab", "missing", "no --ccglab, CCGLAB_HOME or ccglab on PATH", remedy)
        found = f"{install.version} at {install.source} ({install.found_by})"
        if not can_run:
            return Requirement("CCGlab", "ok", f"{found}; not tried, for want of SBCL")
        _try_out(home)
    except EngineError as error:
        return Requirement("CCGlab", "broken", str(error), f"Unset CCGLAB_HOME, or {HOW_TO_GET_CCGLAB}.")
    remedy = "" if install.version == "3.4" else "The Üstün thesis used 3.4, which parses differently."
    return Requirement("CCGlab", "ok", f"{found}; it trained an example as the Python engine does", remedy)


def _data(folder: Path) -> Iterator[Requirement]:
    fetch = "`make data` (ccglab-bridge download) fetches it. Until then `reproduce ustun` makes a small run."
    try:
        if tables := sigmorphon_tables(folder):
            yield Requirement("SIGMORPHON 2016", "ok", str(tables[0].parent))
        else:
            yield Requirement("SIGMORPHON 2016", "missing", f"not in {folder}", fetch)
    except BridgeError as error:
        yield Requirement("SIGMORPHON 2016", "broken", str(error))
    corpus = folder / "corpus"
    if any(corpus.glob("[!.]*")):
        size = sum(path.stat().st_size for path in expand_folders([corpus]))
        yield Requirement("Corpus", "ok", f"{corpus}, {size / 1e6:,.1f} MB")
    elif (folder / VECTORS).is_file():
        yield Requirement("Corpus", "ok", f"none needed, with the vectors of {folder / VECTORS}")
    else:
        yield Requirement("Corpus", "missing", f"nothing in {corpus}", WHERE_TO_GET_VECTORS)
    try:
        yield Requirement("CHILDES", "ok", str(childes_files(folder)[0].parent))
    except BridgeError:
        remedy = "docs/coltekin.md says where to get it. Until then `reproduce coltekin` uses a treebank."
        yield Requirement("CHILDES", "missing", f"not in {folder / 'childes'}", remedy)


def _cache() -> Requirement:
    folder = cache_folder()
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        return Requirement(
            "Cache", "broken", f"cannot write in {nearest}", "Set XDG_CACHE_HOME to another folder."
        )
    size = sum(path.stat().st_size for path in folder.rglob("[!.]*") if path.is_file())
    return Requirement("Cache", "ok", f"{folder}, {size / 1e6:,.1f} MB; safe to delete between runs")


def examine(ccglab: str | Path | None = None, data: str | Path | None = None) -> list[Requirement]:
    """One finding each for this package, SBCL, CCGlab, the three kinds of data, and the cache."""
    package = Requirement("ccglab-bridge", "ok", f"{__version__} on Python {platform.python_version()}")
    sbcl = _sbcl()
    if data is None or Path(data).is_dir():
        found = list(_data(Path(data or DEFAULT_DATA)))
    else:
        found = [Requirement("Data", "broken", f"{data} is not a folder", "`make data` creates one.")]
    return [package, sbcl, _ccglab(ccglab, sbcl.state == "ok"), *found, _cache()]
