"""A kernel's read-only tables as named arrays, laid out by their type annotations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Annotated, Any, TypeAlias, TypeVar, cast, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

Tables = TypeVar("Tables")
Byte: TypeAlias = Annotated[int, np.uint8]
Int16: TypeAlias = Annotated[int, np.int16]
Int32: TypeAlias = Annotated[int, np.int32]
Single: TypeAlias = Annotated[float, np.float32]


@cache
def dtype_of(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        return np.dtype(get_args(annotation)[1])
    if issubclass(annotation, tuple):
        return np.dtype([(name, dtype_of(each)) for name, each in annotation.__annotations__.items()], True)
    return np.dtype(annotation)


class Records(Sequence[Any]):
    """An array that is read as NamedTuples, so that loading makes none."""

    def __init__(self, record: Any, array: NDArray[Any]) -> None:
        self._record = record
        self._array = array
        self._nested = [
            (at, each) for at, each in enumerate(record.__annotations__.values()) if _is_record(each)
        ]

    def __array__(self, dtype: object = None, copy: object = None) -> NDArray[Any]:
        return self._array

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, at: Any) -> Any:
        return (
            Records(self._record, self._array[at]) if type(at) is slice else self._made(self._array.item(at))
        )

    def __iter__(self) -> Iterator[Any]:
        return map(self._made, self._array.tolist())

    def _made(self, values: Any) -> Any:
        if self._nested:
            values = list(values)
            for at, record in self._nested:
                values[at] = record._make(values[at])
        return self._record._make(values)


def _is_record(annotation: Any) -> bool:
    return dtype_of(annotation).names is not None


def packed(tables: Any, prefix: str = "") -> dict[str, NDArray[Any]]:
    arrays: dict[str, NDArray[Any]] = {}
    for field in fields(tables):
        name, value = prefix + field.name, getattr(tables, field.name)
        if is_dataclass(field.type):
            arrays |= packed(value, name + ".")
        else:
            (item,) = get_args(field.type) or (field.type,)
            # Zeros first, so that the gaps between a record's fields are the same in every saved file.
            arrays[name] = np.zeros(len(value) if get_args(field.type) else (), dtype_of(item))
            arrays[name][...] = np.asarray(value, dtype_of(item))
    return arrays


def unpacked(kind: Any, arrays: Mapping[str, NDArray[Any]], prefix: str = "") -> Any:
    """Raises `KeyError`, `TypeError` or `ValueError` if the arrays are not those of this `kind` of tables."""
    values = []
    for field in fields(kind):
        if is_dataclass(field.type):
            values.append(unpacked(field.type, arrays, f"{prefix}{field.name}."))
        elif get_args(field.type):
            (item,) = get_args(field.type)
            array = arrays[prefix + field.name].astype(dtype_of(item), "C", "equiv", copy=False).ravel()
            values.append(Records(item, array) if _is_record(item) else array.data)
        else:
            values.append(
                arrays[prefix + field.name].astype(dtype_of(cast(Any, field.type)), casting="equiv").item()
            )
    return kind(*values)


def as_saved(tables: Tables) -> Tables:
    """So that a model gives the same answers before it is saved as after, to the last digit."""
    again: Tables = unpacked(type(tables), packed(tables))
    return again
