"""One timed call in a process of its own: `python -m scripts.bench.timed MODULE NAME ARGUMENT...`.

Each function of `calls` and `peers` sets its job up and returns the part to time. The process prints that
part's answer, if it is a count, and then its seconds. Imports are local, so that each pays only for its own.
"""

import logging
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

Timed = Callable[[], object]


def lines(path: str) -> list[str]:
    return Path(path).read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    module, name, *arguments = sys.argv[1:]
    timed = getattr(import_module(f"scripts.bench.{module}"), name)(*arguments)
    start = time.perf_counter()
    answer = timed()
    print(answer if isinstance(answer, int) else "-", time.perf_counter() - start)
