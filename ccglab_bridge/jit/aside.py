"""Compiling in a second process, while the first has other work."""

import atexit
import gc
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from ccglab_bridge.jit.machine_code import is_kept, kept_code

_started: set[str] = set()


@contextmanager
def compiling_aside(*methods: Callable[..., Any]) -> Iterator[None]:
    """Put the machine code of `methods` in the cache. If that fails, each is compiled when it is needed.

    The work goes on after the block, unless that raises. The program waits for it before it ends.
    """
    names = [f"{method.__module__}:{method.__qualname__}" for method in methods if not is_kept(method)]
    names = [name for name in names if name not in _started]
    if not names or (os.cpu_count() or 1) < 2:
        yield
        return
    path = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
    quiet = subprocess.DEVNULL
    command, variables = [sys.executable, "-P", "-m", __name__, *names], os.environ | {"PYTHONPATH": path}
    helper = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=variables)
    _started.update(names)
    atexit.register(helper.wait)
    try:
        yield
    except BaseException:
        helper.kill()
        raise


if __name__ == "__main__":
    gc.disable()  # numba makes millions of objects, and this process is short-lived.
    for name in sys.argv[1:]:
        kept_code(resolve_name(name))
    os._exit(0)  # Freeing them one by one takes a second.
