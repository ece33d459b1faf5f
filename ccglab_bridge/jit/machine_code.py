"""A method's machine code: kept in the user's cache, and loaded without numba, which is slow to start."""

import ctypes
import hashlib
import logging
import os
import sys
from array import array
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any, get_args, get_origin

import numpy as np

from ccglab_bridge.files import cache_folder, checksum_of, locked
from ccglab_bridge.jit.storage import dtype_of

logger = logging.getLogger(__name__)

ENTRY = "entry"
_RETURNED, _RETURNED_NONE = 0, -2
"""numba's status codes."""
_DIGEST_BYTES = hashlib.sha256().digest_size


def this_machine() -> Any:
    from llvmlite import binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(
        llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), jit=True
    )


class MachineCode:
    """It takes the address of a `Mirror`, then the method's arguments, and may raise `IndexError`."""

    def __init__(self, method: Callable[..., Any]) -> None:
        from llvmlite import binding as llvm

        try:
            code = kept_code(method)
        except OSError:
            code = _compiled(method)
        machine = this_machine()
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        words: list[Any] = [ctypes.c_void_p] * 3
        for parameter in list(signature(method).parameters.values())[1:]:
            words += (
                [ctypes.c_char_p, ctypes.c_int64] if get_origin(parameter.annotation) else [ctypes.c_int64]
            )
        self._function = ctypes.CFUNCTYPE(ctypes.c_int, *words)(self._engine.get_function_address(ENTRY))
        self._slices = returned_dtypes(method)
        self._exception = (ctypes.c_void_p * 1)()
        self._room = ctypes.c_int64 * (2 * len(self._slices) + 1)

    def __call__(self, address: int, arguments: tuple[Any, ...]) -> Any:
        result, words = self._room(), list[bytes | int]()
        for each in arguments:
            words += (array("q", each).tobytes(), len(each)) if type(each) is list else (each,)
        if self._function(result, self._exception, address, *words) not in (_RETURNED, _RETURNED_NONE):
            raise IndexError("a compiled sequence has no such place")
        if not self._slices:
            return ctypes.c_double.from_buffer(result).value
        return [
            np.frombuffer(ctypes.string_at(result[2 * at], result[2 * at + 1] * dtype.itemsize), dtype)
            for at, dtype in enumerate(self._slices)
        ]


@cache
def returned_dtypes(method: Callable[..., Any]) -> list[Any]:
    """Of the items of each slice that it returns."""
    return [dtype_of(*get_args(each)) for each in get_args(signature(method).return_annotation)]


def is_kept(method: Callable[..., Any]) -> bool:
    return any(_folder(method).glob("*.o"))


def kept_code(method: Callable[..., Any]) -> bytes:
    """Runs that start together wait for one of them to compile it. Raises `OSError` if it cannot be kept."""
    from llvmlite import binding as llvm

    processor = llvm.get_process_triple() + llvm.get_host_cpu_name() + llvm.get_host_cpu_features().flatten()
    path = _folder(method) / f"{hashlib.sha256(processor.encode()).hexdigest()[:12]}.o"
    if not (code := _read(path)):
        with locked(path.with_suffix(".lock"), "Waiting for the compiler; later runs will not."):
            if not (code := _read(path)):
                code = _compiled(method)
                path.write_bytes(hashlib.sha256(code).digest() + code)
    return code


def _read(path: Path) -> bytes:
    """Nothing, if the file is missing or damaged."""
    with suppress(OSError):
        data = path.read_bytes()
        if hashlib.sha256(code := data[_DIGEST_BYTES:]).digest() == data[:_DIGEST_BYTES]:
            return code
    return b""


def _compiled(method: Callable[..., Any]) -> bytes:
    logger.info("Compiling for this machine, to be quick on long inputs; this happens once.")
    from ccglab_bridge.jit.compiler import object_code

    return object_code(method)


@cache
def _folder(method: Callable[..., Any]) -> Path:
    """Named after the sources that the method may use: those of its package, and of the one above that."""
    package = Path(sys.modules[method.__module__].__file__ or "").parents[1]
    sources = [*sorted(package.rglob("*.py")), *sorted(Path(__file__).parent.glob("*.py"))]
    checksum = checksum_of(sources)[:12]
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder() / "compiled")
    return root / f"{method.__qualname__}-{checksum}"
