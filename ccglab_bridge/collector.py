"""Python's garbage collector, which is slow beside millions of objects that stay alive."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collection() -> Iterator[None]:
    """For a block that keeps what it makes, so that there is no garbage to find."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def long_lived() -> Iterator[None]:
    """Likewise, and what the block made joins the oldest generation without being scanned on its way."""
    if gc.isenabled():
        gc.collect(1)
    with without_collection():
        yield
        # Thawing would also release what the program itself had frozen.
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
