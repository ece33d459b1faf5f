"""Finding SBCL and the user's CCGlab."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args

from ccglab_bridge.ccg.grammar import Version
from ccglab_bridge.errors import EngineError

HOW_TO_GET_SBCL = "install it with `apt install sbcl` or `brew install sbcl`"
HOW_TO_GET_CCGLAB = (
    "get it from github.com/bozsahin/ccglab (tag v3.4, or commit 896afb6 for 7.3) "
    "and name its folder with CCGLAB_HOME or --ccglab"
)
_BANNER = re.compile(rb'"CCGlab, version ([0-9][0-9.]*)')


@dataclass(frozen=True, slots=True)
class Install:
    source: Path
    """Its `ccg.lisp`, the only file of CCGlab's that is used."""
    version: Version
    found_by: str


def find_sbcl() -> Path | None:
    found = shutil.which("sbcl")
    return Path(found).resolve() if found else None


def find_ccglab(home: str | Path | None = None) -> Install | None:
    """The CCGlab in `home`, else in CCGLAB_HOME, else beside `ccglab` on PATH; None if none is named.

    Raises `EngineError` if the first of these that is given holds no supported CCGlab.
    """
    if home is not None:
        return _install_in(Path(home), "--ccglab")
    if named := os.environ.get("CCGLAB_HOME"):
        return _install_in(Path(named), "CCGLAB_HOME")
    if launcher := shutil.which("ccglab"):
        return _install_in(Path(launcher).resolve().parent, "ccglab on PATH")
    return None


def _install_in(folder: Path, found_by: str) -> Install:
    folder = folder.expanduser()
    source = next((path for path in (folder / "bin/ccg.lisp", folder / "ccg.lisp") if path.is_file()), None)
    if source is None:
        raise EngineError(f"{folder} ({found_by}) is not a CCGlab folder: it has no bin/ccg.lisp")
    banner = _BANNER.search(source.read_bytes())
    version = banner[1].decode() if banner else None
    if version not in get_args(Version):
        what = f"is CCGlab {version}" if version else "does not say which CCGlab it is"
        raise EngineError(f"{source} ({found_by}) {what}; 3.4 or 7.3 is needed: {HOW_TO_GET_CCGLAB}")
    return Install(source.resolve(), cast(Version, version), found_by)
