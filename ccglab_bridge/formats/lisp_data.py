"""Reading a Lisp file as data. Nothing in it is ever run."""

import re
from functools import reduce
from pathlib import Path
from typing import TypeAlias

from ccglab_bridge import limits
from ccglab_bridge.errors import InputError

Datum: TypeAlias = "str | tuple[Datum, ...]"
"""An atom as it was written, or a list."""

_ATOM = r"""(?!\#\|)(?:[^\s()";'|\\]++|\\.|\|(?:[^|\\]|\\.)*+\|)++|"(?:[^"\\]|\\.)*+\""""
_SMALL_TOKEN = re.compile(rf"[()\n]|{_ATOM}|;[^\n]*|\#\|.*?\|\#|\S", re.DOTALL)
# A field such as (SYN ...) is taken whole, since a lexicon repeats a few of them thousands of times.
_PLAIN = r"""[^()";'|\\\#]++|"[^"\s()\\]*+\""""
_INSIDE = reduce(lambda inner, _: rf"(?:{_PLAIN}|\({inner}\))*+", range(6), rf"(?:{_PLAIN})*+")
_TOKEN = re.compile(rf"\((?:KEY|PHON|MORPH|SYN|SEM|PARAM)\s{_INSIDE}\)|{_SMALL_TOKEN.pattern}", re.DOTALL)
_DEEPEST = limits.NESTING + 8


def read_data(text: str, path: str | Path, record_depth: int) -> tuple[list[Datum], list[int]]:
    """The file's forms, and the line on which each list inside `record_depth` others opens.

    A quote mark is skipped, and `(QUOTE x)` does not count as a level.
    """
    return _read(_TOKEN.findall(text), path, record_depth)


def _read(tokens: list[str], path: str | Path, record_depth: int) -> tuple[list[Datum], list[int]]:
    forms: list[Datum] = []
    fields: dict[str, Datum] = {}
    current, waiting = forms, list[list[Datum]]()
    record_lines: list[int] = []
    line = 1
    for token in tokens:
        if token == "(":
            if len(waiting) == record_depth:
                record_lines.append(line)
            elif len(waiting) > _DEEPEST:
                raise InputError(f"nested more than {limits.NESTING} deep", path, line)
            waiting.append(current)
            current = []
        elif token == ")":
            if not waiting:
                raise InputError("this `)` closes nothing", path, line)
            finished = tuple(current)
            current = waiting.pop()
            current.append(finished)
        elif token == "\n":
            line += 1
        elif token[0] == "(":
            if token not in fields:
                is_flat = token.count("(") == 1 and '"' not in token
                parts = (
                    token[1:-1].split() if is_flat else _read(_SMALL_TOKEN.findall(token[1:-1]), path, -1)[0]
                )
                fields[token] = tuple(parts)
            if len(waiting) == record_depth:
                record_lines.append(line)
            current.append(fields[token])
            line += token.count("\n")
        elif token[0] not in ";'#\"|\\qQ":
            current.append(token)
        elif token in ('"', "|", "\\"):
            raise InputError(f"this {token} is never closed", path, line)
        elif token[0] == "#" and token[1:2] not in (":", "|"):
            raise InputError(
                f"`{token}` is Lisp code; compiled files are read as data and never run", path, line
            )
        elif token.upper() == "QUOTE" and not current and len(waiting) == record_depth:
            record_depth += 1
            current.append(token)
        else:
            line += token.count("\n")
            if token[0] not in ";'" and not token.startswith("#|"):
                current.append(token.removeprefix("#:") or token)
    if waiting:
        unclosed = record_lines[-1] if len(waiting) > record_depth else line
        raise InputError(f"the file ends with {len(waiting)} `(` still open", path, unclosed)
    return forms, record_lines


def datum_text(datum: Datum) -> str:
    """A short picture of `datum`, for messages."""
    text = datum if isinstance(datum, str) else f"({' '.join(map(datum_text, datum))})"
    return text if len(text) <= 60 else text[:57] + "..."
