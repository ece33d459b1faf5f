"""The functions and dataclasses that compiled code may use. Marking one does not load numba."""

from typing import Any, TypeVar

Definition = TypeVar("Definition")

COMPILABLE: list[Any] = []


def compilable(definition: Definition) -> Definition:
    COMPILABLE.append(definition)
    return definition
