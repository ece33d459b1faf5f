"""Sequences, lists and keys in numba's terms. None counts references; only vectors go unchecked."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import (
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
)

from ccglab_bridge.jit import keys
from ccglab_bridge.jit.memory import ADDRESS, CAPACITY, LENGTH
from ccglab_bridge.jit.native_memory import WORD, load, load_constant, store, word
from ccglab_bridge.jit.sequences import MOST_INT16, add_scaled, append_coarse, prefetch, rectified_dot

_HALF_WORD = ir.IntType(32)
_CACHE_LINE = 64
_FAILED = -1
"""numba's status code for an exception that says no more."""


class View(types.IterableType):
    """An address and a length. Narrow numbers are read as Python's are, in 64 bits."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.item = types.int64 if dtype in types.integer_domain else dtype
        self.item = types.float64 if dtype in types.real_domain else self.item
        super().__init__(f"{type(self).__name__}({dtype})")

    @property
    def iterator_type(self) -> Any:
        return ViewIterator(self)


class List(View):
    """The address of a field's three words."""


class VectorView(View):
    """Its items stay narrow and its indexes unchecked, so that a loop over it takes vector instructions."""

    def __init__(self, dtype: Any) -> None:
        super().__init__(dtype)
        self.item = dtype


class ViewIterator(types.SimpleIteratorType):
    def __init__(self, view: View) -> None:
        self.view = view
        super().__init__(f"iter({view})", view.item)


@register_model(View)
@register_model(VectorView)
class _ViewModel(models.StructModel):
    def __init__(self, manager: Any, kind: View) -> None:
        super().__init__(manager, kind, [("address", types.int64), ("length", types.int64)])


@register_model(List)
class AddressModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD)


@register_model(ViewIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: ViewIterator) -> None:
        members = [
            ("address", types.int64),
            ("length", types.int64),
            ("at", types.EphemeralPointer(types.int64)),
        ]
        super().__init__(manager, kind, members)


def extent(builder: Any, kind: View, value: Any) -> list[Any]:
    """The address of the first item, and how many there are."""
    if isinstance(kind, List):
        address, length = word(builder, value, ADDRESS), word(builder, value, LENGTH)
        return [load_constant(builder, address), load(builder, length, "length")]
    return [builder.extract_value(value, number) for number in (ADDRESS, LENGTH)]


def _capacity(builder: Any, header: Any) -> Any:
    return load_constant(builder, word(builder, header, CAPACITY))


def _resize(builder: Any, header: Any, length: Any) -> None:
    store(builder, length, word(builder, header, LENGTH), "length")


def _pointer(context: Any, builder: Any, kind: View, address: Any, at: Any) -> Any:
    return builder.gep(builder.inttoptr(address, context.get_data_type(kind.dtype).as_pointer()), [at])


def _load(context: Any, builder: Any, kind: View, address: Any, at: Any) -> Any:
    data = load(builder, _pointer(context, builder, kind, address, at), str(kind.dtype))
    value = context.data_model_manager[kind.dtype].from_data(builder, data)
    return context.cast(builder, value, kind.dtype, kind.item)


def _store(context: Any, builder: Any, kind: View, address: Any, at: Any, given: Any, value: Any) -> None:
    data = context.get_value_as_data(builder, kind.dtype, context.cast(builder, value, given, kind.dtype))
    store(builder, data, _pointer(context, builder, kind, address, at), str(kind.dtype))


def _require_below(builder: Any, at: Any, length: Any) -> None:
    with builder.if_then(builder.icmp_unsigned(">=", at, length), likely=False):
        builder.ret(builder.function.ftype.return_type(_FAILED))


def _from_start(builder: Any, at: Any, length: Any) -> Any:
    return builder.select(builder.icmp_signed("<", at, WORD(0)), builder.add(at, length), at)


def _clamped(builder: Any, at: Any, low: Any, high: Any) -> Any:
    at = builder.select(builder.icmp_signed(">", at, high), high, at)
    return builder.select(builder.icmp_signed("<", at, low), low, at)


@lower_cast(types.BaseNamedTuple, types.BaseNamedTuple)
def _to_declared_types(context: Any, builder: Any, given: Any, declared: Any, record: Any) -> Any:
    """A record that is built from constants has types of its own."""
    values = zip(cgutils.unpack_tuple(builder, record), given, declared, strict=True)
    return context.make_tuple(builder, declared, [context.cast(builder, *each) for each in values])


@type_callable(len)
def _type_len(_: Any) -> Any:
    return lambda view: types.int64 if isinstance(view, View) else None


@infer_global(operator.getitem)
@infer_global(operator.setitem)
class _Indexing(AbstractTemplate):
    def generic(self, arguments: Any, _: Any) -> Any:
        view, index, *value = arguments
        if not isinstance(view, View):
            return None
        if isinstance(index, types.SliceType):
            part = View(view.dtype) if isinstance(view, List) else view
            return None if value or index.has_step else signature(part, view, index)
        return signature(types.none if value else view.item, view, types.int64, *[view.item for _ in value])


@lower_builtin(len, View)
def _len(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return extent(builder, call.args[0], arguments[0])[LENGTH]


@lower_builtin(operator.getitem, View, types.Integer)
@lower_builtin(operator.setitem, View, types.Integer, types.Any)
def _item(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    address, length = extent(builder, kind := call.args[0], arguments[0])
    at = arguments[1]
    if not isinstance(kind, VectorView):
        _require_below(builder, at := _from_start(builder, at, length), length)
    if len(arguments) == 2:
        return _load(context, builder, kind, address, at)
    _store(context, builder, kind, address, at, call.args[2], arguments[2])
    return context.get_dummy_value()


@lower_builtin(operator.getitem, View, types.SliceType)
def _slice(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    address, length = extent(builder, kind := call.args[0], arguments[0])
    bounds = context.make_helper(builder, call.args[1], arguments[1])
    start = _clamped(builder, _from_start(builder, bounds.start, length), WORD(0), length)
    end = _clamped(builder, _from_start(builder, bounds.stop, length), start, length)
    first = builder.ptrtoint(_pointer(context, builder, kind, address, start), WORD)
    return cgutils.make_anonymous_struct(builder, [first, builder.sub(end, start)])


@lower_builtin("getiter", View)
def _iterator(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    iterator = context.make_helper(builder, call.return_type)
    iterator.address, iterator.length = extent(builder, call.args[0], arguments[0])
    iterator.at = cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", ViewIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, call: Any, arguments: Any, result: Any) -> None:
    iterator = context.make_helper(builder, call.args[0], arguments[0])
    at = builder.load(iterator.at)
    result.set_valid(remains := builder.icmp_signed("<", at, iterator.length))
    with builder.if_then(remains):
        result.yield_(_load(context, builder, call.args[0].view, iterator.address, at))
        builder.store(builder.add(at, WORD(1)), iterator.at)


@lower_builtin("list.append", List, types.Any)
def _append(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    address, length = extent(builder, call.args[0], header := arguments[0])
    _require_below(builder, length, _capacity(builder, header))
    _store(context, builder, call.args[0], address, length, call.args[1], arguments[1])
    _resize(builder, header, builder.add(length, WORD(1)))
    return context.get_dummy_value()


@lower_builtin("list.pop", List)
def _pop(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    address, length = extent(builder, call.args[0], arguments[0])
    _require_below(builder, last := builder.sub(length, WORD(1)), length)
    _resize(builder, arguments[0], last)
    return _load(context, builder, call.args[0], address, last)


@lower_builtin("list.clear", List)
def _clear(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    _resize(builder, arguments[0], WORD(0))
    return context.get_dummy_value()


@type_callable(prefetch)
def _type_prefetch(_: Any) -> Any:
    return lambda items: types.none


@lower_builtin(prefetch, View)
def _prefetch(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    address, length = extent(builder, call.args[0], arguments[0])
    size = builder.mul(length, WORD(context.get_abi_sizeof(context.get_data_type(call.args[0].dtype))))
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[_HALF_WORD] * 3])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    first = builder.and_(address, WORD(-_CACHE_LINE))
    with cgutils.for_range_slice(builder, first, builder.add(address, size), WORD(_CACHE_LINE)) as (line, _):
        # To be read, into the nearest cache, as data.
        builder.call(hint, [builder.inttoptr(line, cgutils.voidptr_t), *map(_HALF_WORD, (0, 3, 1))])
    return context.get_dummy_value()


@type_callable(add_scaled)
def _type_add_scaled(_: Any) -> Any:
    return lambda target, start, source, scale: signature(
        types.none, target, types.int64, source, types.int64
    )


@lower_builtin(add_scaled, List, types.Integer, View, types.Integer)
def _add_scaled(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    """Its bounds are checked once, since a check in the loop would rule out vector instructions."""
    (target, room), start = extent(builder, call.args[0], arguments[0]), arguments[1]
    source, length = extent(builder, call.args[2], arguments[2])
    for place in (start, builder.add(start, length)):
        _require_below(builder, place, builder.add(room, WORD(1)))
    with cgutils.for_range(builder, length) as loop:
        added = builder.mul(_load(context, builder, call.args[2], source, loop.index), arguments[3])
        own = _load(context, builder, call.args[0], target, at := builder.add(start, loop.index))
        _store(context, builder, call.args[0], target, at, types.int64, builder.add(own, added))
    return context.get_dummy_value()


@type_callable(append_coarse)
def _type_append_coarse(_: Any) -> Any:
    return lambda target, source, bits: signature(types.none, target, source, types.int64)


@lower_builtin(append_coarse, List, View, types.Integer)
def _append_coarse(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    target, start = extent(builder, call.args[0], header := arguments[0])
    source, length = extent(builder, call.args[1], arguments[1])
    end, capacity = builder.add(start, length), _capacity(builder, header)
    # A list that is left full tells its owner to make room.
    _resize(builder, header, _clamped(builder, end, start, capacity))
    _require_below(builder, end, builder.add(capacity, WORD(1)))
    with cgutils.for_range(builder, length) as loop:
        number = builder.ashr(_load(context, builder, call.args[1], source, loop.index), arguments[2])
        number = _clamped(builder, number, WORD(-MOST_INT16), WORD(MOST_INT16))
        _store(context, builder, call.args[0], target, builder.add(start, loop.index), types.int64, number)
    return context.get_dummy_value()


@type_callable(rectified_dot)
def _type_rectified_dot(_: Any) -> Any:
    return lambda rectified, other: types.int64


@lower_builtin(rectified_dot, View, View)
def _rectified_dot(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    (rectified, length), (other, limit) = (
        extent(builder, *each) for each in zip(call.args, arguments, strict=True)
    )
    total = cgutils.alloca_once_value(builder, _HALF_WORD(0))
    with cgutils.for_range(builder, _clamped(builder, length, WORD(0), limit)) as loop:
        own = _load(context, builder, call.args[0], rectified, loop.index)
        own = builder.select(builder.icmp_signed("<", own, WORD(0)), WORD(0), own)
        product = builder.mul(own, _load(context, builder, call.args[1], other, loop.index))
        builder.store(builder.add(builder.load(total), builder.trunc(product, _HALF_WORD)), total)
    return builder.sext(builder.load(total), WORD)


@infer_global(keys.key)
class _Key(AbstractTemplate):
    prefer_literal = True

    def generic(self, arguments: Any, _: Any) -> Any:
        name, *parts = arguments
        parts = [part if isinstance(part, View) else types.int64 for part in parts]
        return signature(types.int64, name, *parts) if isinstance(name, types.StringLiteral) else None


@lower_builtin(keys.key, types.StringLiteral, types.VarArg(types.Any))
def _key(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    """`keys.key` with its loop over the parts unrolled."""
    value = cgutils.alloca_once_value(builder, WORD(keys.key_of_name(call.args[0].literal_value)))

    def mix(number: Any) -> None:
        builder.store(builder.mul(builder.add(builder.load(value), number), WORD(keys.MULTIPLIER)), value)

    def stirred(number: Any) -> Any:
        number = builder.and_(number, WORD(keys.MASK))
        return builder.xor(number, builder.lshr(number, WORD(keys.SHIFT)))

    for kind, part in zip(call.args[1:], arguments[1:], strict=True):
        if isinstance(kind, View):
            address, length = extent(builder, kind, part)
            with cgutils.for_range(builder, length) as loop:
                mix(_load(context, builder, kind, address, loop.index))
            part = builder.neg(length)
        mix(part)
    return stirred(builder.mul(stirred(builder.load(value)), WORD(keys.MULTIPLIER)))
