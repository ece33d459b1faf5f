"""Names for tags and features that CCGlab reads as single, distinct symbols."""

import re
from collections.abc import Callable, Iterable

from ccglab_bridge.ccg.names import fold, is_bare


def distinct_names(things: Iterable[str], spell: Callable[[str], str] = str) -> dict[str, str]:
    """`case=DAT` becomes `case_DAT`. Where two would be one name, the later ones are numbered."""
    names, uses, taken = {}, dict[str, int](), set()
    for thing in things:
        base = re.sub(r"[^\w~>-]+", "_", spell(thing)).strip("_")
        if not is_bare(base):
            base = "x" + re.sub(r"[^A-Za-z0-9]+", "_", base)
        name = base
        while fold(name) in taken:
            uses[base] = uses.get(base, 1) + 1
            name = f"{base}_{uses[base]}"
        taken.add(fold(name))
        names[thing] = name
    return names
