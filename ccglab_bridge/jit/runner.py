"""Calling a kernel: interpreted while the work is small, and compiled once that is the quicker way."""

import hashlib
import logging
import os
import sys
from array import array
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import RLock
from time import perf_counter
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.files import cache_folder, locked
from ccglab_bridge.jit.memory import Mirror
from ccglab_bridge.jit.registry import FullError
from ccglab_bridge.jit.storage import dtype_of

logger = logging.getLogger(__name__)

Kernel = TypeVar("Kernel")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

_BEFORE_LOADING, _BEFORE_COMPILING = 0.1, 2.0
"""For how many seconds a method is interpreted, if its machine code is on disk and if it is not."""
_CACHE_BYTES = 48 << 20
"""Past this size a kernel's caches are emptied and not enlarged, unless one call needs more."""
_interpreted: dict[object, float] = defaultdict(float)
_machine_code: dict[object, Callable[..., Any]] = {}


class KernelRunner(Generic[Kernel]):
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._mirror: Mirror | None = None
        self._lock = RLock()

    def call(
        self,
        method: Callable[Concatenate[Kernel, Arguments], Result],
        *arguments: Arguments.args,
        **_: Arguments.kwargs,
    ) -> Result:
        """`method` takes numbers and lists of integers, and returns slices."""
        with self._lock:
            if code := _machine_code.get(method):
                return self._run(code, arguments)  # type: ignore[no-any-return]
            start = perf_counter()
            result = method(self._kernel, *arguments, **_)
            expect_work(method, perf_counter() - start)
            return result

    def contents(self, owner: Any, name: str) -> NDArray[Any]:
        """A list field of the kernel or of one of its parts, as the last call left it."""
        if self._mirror:
            return self._mirror.contents(owner, name)
        return np.array(getattr(owner, name), dtype_of(*get_args(owner.__annotations__[name])))

    def _run(self, code: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        mirror = self._mirror = self._mirror or Mirror(self._kernel)
        raw = [array("q", each).tobytes() if isinstance(each, list) else each for each in arguments]
        emptied = False
        while True:
            try:
                return code(mirror.address, *raw)
            except FullError:
                mirror.empty(grow=emptied or mirror.scratch_bytes < _CACHE_BYTES)
                emptied = True


def expect_work(method: Callable[..., Any], seconds: float) -> None:
    """Count so many seconds of interpreting against `method`, and compile it if they are enough."""
    _interpreted[method] += seconds
    if method in _machine_code or _interpreted[method] < _BEFORE_LOADING:
        return
    folder = _folder(method)
    if not (is_kept := any(folder.glob("*/*.nbc"))) and _interpreted[method] < _BEFORE_COMPILING:
        return
    if not is_kept:
        logger.info("Compiling %s for this machine; this happens once.", method.__qualname__)
    from ccglab_bridge.jit.compiler import compiled

    try:
        with locked(folder / "lock"):
            _machine_code[method] = compiled(method, folder)
    except OSError:
        _machine_code[method] = compiled(method, None)


@cache
def _folder(method: Callable[..., Any]) -> Path:
    """numba notices changes to one file alone, so the folder is named after all that the method may use."""
    package = Path(sys.modules[method.__module__].__file__ or "").parents[1]
    sources = sorted([*package.rglob("*.py"), *Path(__file__).parent.glob("*.py")])
    checksum = hashlib.sha256(b"".join([os.fsencode(path) + path.read_bytes() for path in sources]))
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "compiled")
    return root / f"{method.__qualname__}-{sys.implementation.cache_tag}-{checksum.hexdigest()[:12]}"
