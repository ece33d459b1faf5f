"""Calling a kernel: interpreted while the work is small, and compiled once that is the quicker way."""

from collections import defaultdict
from collections.abc import Callable
from threading import RLock
from time import perf_counter
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.jit.machine_code import MachineCode, is_kept, returned_dtypes
from ccglab_bridge.jit.memory import Mirror
from ccglab_bridge.jit.storage import dtype_of

Kernel = TypeVar("Kernel")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

_BEFORE_LOADING, _BEFORE_COMPILING = 0.03, 1.5
"""For how many seconds a method is interpreted, if its machine code is on disk and if it is not."""
_interpreted: dict[object, float] = defaultdict(float)
_machine_code: dict[object, MachineCode] = {}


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
        """`method` takes integers and lists of them. It returns a float, or a tuple of slices.

        Compiled, it gives a slice as a list, and a NamedTuple in that as a plain tuple.
        """
        with self._lock:
            if code := _machine_code.get(method):
                result = self._run(code, arguments)
                return [each.tolist() for each in result] if type(result) is list else result  # type: ignore[return-value]
            start = perf_counter()
            interpreted = method(self._kernel, *arguments, **_)
            expect_work(method, perf_counter() - start)
            return interpreted

    def arrays(
        self,
        method: Callable[Concatenate[Kernel, Arguments], tuple[Any, ...]],
        *arguments: Arguments.args,
        **_: Arguments.kwargs,
    ) -> list[NDArray[Any]]:
        """`call`, with each slice as an array, so that it makes few objects."""
        with self._lock:
            if code := _machine_code.get(method):
                return self._run(code, arguments)  # type: ignore[no-any-return]
            return list(map(np.array, self.call(method, *arguments, **_), returned_dtypes(method)))

    def contents(self, owner: Any, name: str) -> NDArray[Any]:
        """A list field of the kernel or of one of its parts, as the last call left it."""
        if self._mirror:
            return self._mirror.contents(owner, name)
        return np.array(getattr(owner, name), dtype_of(*get_args(owner.__annotations__[name])))

    def _run(self, code: MachineCode, arguments: tuple[Any, ...]) -> Any:
        mirror = self._mirror = self._mirror or Mirror(self._kernel)
        emptied = False
        while True:
            try:
                return code(mirror.address, arguments)
            except IndexError:
                if not mirror.is_full:
                    raise
                mirror.empty(grow=emptied)
                emptied = True


def expect_work(method: Callable[..., Any], seconds: float) -> bool:
    """Count so many seconds of interpreting against `method`, and say if it now runs as machine code."""
    _interpreted[method] += seconds
    is_due = method not in _machine_code and _interpreted[method] >= _BEFORE_LOADING
    if is_due and (_interpreted[method] >= _BEFORE_COMPILING or is_kept(method)):
        _machine_code[method] = MachineCode(method)
    return method in _machine_code
