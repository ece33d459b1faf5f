"""Teaching numba what is `@compilable`, and compiling one method with all that it calls."""

import operator
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache, wraps
from inspect import isfunction, signature as parameters_of
from typing import Any, cast, get_args, get_origin

import numba
from llvmlite import binding as llvm
from numba import types
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import InlineOverloads, NopythonRewrites
from numba.core.typing.templates import AttributeTemplate, bound_function, infer_getattr, signature
from numba.core.untyped_passes import DeadBranchPrune, InlineClosureLikes, WithLifting
from numba.extending import (
    lower_getattr_generic,
    lower_setattr_generic,
    overload,
    overload_method,
    register_model,
)

from ccglab_bridge.jit.keys import HashTable
from ccglab_bridge.jit.machine_code import ENTRY, this_machine
from ccglab_bridge.jit.memory import ADDRESS, FIELD_WORDS, LENGTH
from ccglab_bridge.jit.native_memory import WORD, load, load_constant, store, word
from ccglab_bridge.jit.native_sequences import AddressModel, List, VectorView, View
from ccglab_bridge.jit.registry import COMPILABLE
from ccglab_bridge.jit.storage import dtype_of
from ccglab_bridge.jit.vectors import Vector, dot

_NEEDLESS_PASSES = WithLifting, InlineClosureLikes, DeadBranchPrune, InlineOverloads, NopythonRewrites


class _OneFunction(JITCodeLibrary):
    """Code that is left as it is. numba would link and optimise it again at each level of calls."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def linked(self) -> Any:
        """A module with all that it calls. numba's own functions come last, to be kept if they are used."""
        libraries = [self]
        for library in libraries:
            if isinstance(library, _OneFunction):
                libraries += [
                    each for each in dict.fromkeys(library._linking_libraries) if each not in libraries
                ]
        module = self._final_module.clone()
        for library in sorted(libraries[1:], key=lambda each: not isinstance(each, _OneFunction)):
            is_own = isinstance(library, _OneFunction)
            module.link_in(
                library._final_module if is_own else library._get_module_for_linking(), preserve=True
            )
        return module


class _Compiler(Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _OneFunction(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.flags.no_compile = True
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0] not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        """numba files code under its Python entry point, for which any new built-in method will do."""
        result = super().compile_extra(function)
        result.library.finalize()
        result = result._replace(entry_point=[].copy)
        result.target_context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": _Compiler}
"""Nothing is allocated, so nothing needs numba's reference counts."""


class Instance(types.Type):
    """The address of a dataclass's fields. Each dataclass has a subclass of its own."""

    dataclass: Any

    def __init__(self) -> None:
        super().__init__(type(self).__name__)

    def field(self, name: str) -> tuple[int, Any]:
        """Its first word and its type; no type if there is no such field."""
        found = (
            (FIELD_WORDS * at, each) for at, each in enumerate(fields(self.dataclass)) if each.name == name
        )
        return next(((number, _type_of(cast(Any, each.type))) for number, each in found), (0, None))


@cache
def _type_of(annotation: Any) -> Any:
    if is_dataclass(annotation):
        kind = type(repr(annotation), (Instance,), {"dataclass": annotation})
        register_model(kind)(AddressModel)
        return kind()
    if annotation is Vector:
        return VectorView(types.float32)
    if get_origin(annotation) is dict:
        return _type_of(HashTable)
    if isinstance(origin := get_origin(annotation), type) and hasattr(origin, "__iter__"):
        return (List if origin is list else View)(_type_of(*get_args(annotation)))
    if dtype_of(annotation).names:
        return types.BaseTuple.from_types(
            list(map(_type_of, annotation.__annotations__.values())), annotation
        )
    return numba.from_dtype(dtype_of(annotation))


@infer_getattr
class _Fields(AttributeTemplate):
    key = Instance

    def generic_resolve(self, instance: Instance, name: str) -> Any:
        return instance.field(name)[1]


@infer_getattr
class _ListMethods(AttributeTemplate):
    key = List

    @bound_function("list.append")
    def resolve_append(self, items: List, *_: Any) -> Any:
        return signature(types.none, items.item)

    @bound_function("list.pop")
    def resolve_pop(self, items: List, *_: Any) -> Any:
        return signature(items.item)

    @bound_function("list.clear")
    def resolve_clear(self, *_: Any) -> Any:
        return signature(types.none)


def _place(context: Any, builder: Any, instance: Instance, address: Any, name: str) -> tuple[Any, Any]:
    number, kind = instance.field(name)
    return kind, builder.bitcast(word(builder, address, number), context.get_data_type(kind).as_pointer())


@lower_getattr_generic(Instance)
def _get(context: Any, builder: Any, instance: Instance, address: Any, name: str) -> Any:
    kind, pointer = _place(context, builder, instance, address, name)
    if isinstance(kind, List):
        return builder.ptrtoint(pointer, WORD)
    if isinstance(kind, View):
        address = builder.ptrtoint(pointer, WORD)
        words = [load_constant(builder, word(builder, address, number)) for number in (ADDRESS, LENGTH)]
        return cgutils.make_anonymous_struct(builder, words)
    if isinstance(kind, Instance):
        return load_constant(builder, pointer)
    return context.data_model_manager[kind].from_data(builder, load(builder, pointer, "field"))


@lower_setattr_generic(Instance)
def _set(context: Any, builder: Any, call: Any, arguments: Any, name: str) -> None:
    kind, pointer = _place(context, builder, call.args[0], arguments[0], name)
    value = context.cast(builder, arguments[1], call.args[1], kind)
    store(builder, context.get_value_as_data(builder, kind, value), pointer, "field")


@overload(operator.setitem, jit_options=_OPTIONS, strict=False)
def _put(table: Any, name: Any, value: Any) -> Any:
    return (lambda table, name, value: table.put(name, value)) if table == _type_of(HashTable) else None


@cache
def _register(definition: Any) -> None:
    if isfunction(definition):
        options = _OPTIONS | ({"fastmath": {"reassoc"}} if definition is dot else {})
        overload(definition, jit_options=options, strict=False)(_constant(definition))
        return
    kind = type(_type_of(definition))
    for name, method in vars(definition).items():
        if isfunction(method) and not name.startswith("__"):
            overload_method(kind, name, jit_options=_OPTIONS, strict=False)(_constant(method))


def _constant(function: Any) -> Any:
    """An overload that has the function's signature, and the function as its code for all types."""
    return wraps(function)(lambda *_: function)


def object_code(method: Callable[..., Any]) -> bytes:
    """An object file. Its function `ENTRY` has numba's calling convention, but needs nothing of numba."""
    for definition in COMPILABLE:
        _register(definition)
    owner = next(each for each in COMPILABLE if vars(each).get(method.__name__) is method)
    parameters = list(parameters_of(method).parameters.values())[1:]
    dispatcher = numba.njit(method, no_cpython_wrapper=True, **_OPTIONS)
    dispatcher.compile((_type_of(owner), *[_type_of(each.annotation) for each in parameters]))
    (result,) = dispatcher.overloads.values()
    module = result.library.linked()
    for function in module.functions:
        if function.name == result.fndesc.llvm_func_name:
            function.name = ENTRY
        elif not function.is_declaration:
            function.linkage = llvm.Linkage.internal
    machine = this_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_unrolling = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))
