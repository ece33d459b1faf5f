"""Reading and writing a `Mirror` in compiled code, in ways that let LLVM keep what it read in registers.

It is told which words never change during a call, and that memory of one kind never overlaps another.
"""

from typing import Any

from llvmlite import ir

WORD = ir.IntType(64)


def word(builder: Any, address: Any, number: int) -> Any:
    return builder.gep(builder.inttoptr(address, WORD.as_pointer()), [WORD(number)])


def load_constant(builder: Any, pointer: Any) -> Any:
    value = builder.load(pointer)
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def load(builder: Any, pointer: Any, kind: str) -> Any:
    return _of_kind(builder.module, builder.load(pointer), kind)


def store(builder: Any, value: Any, pointer: Any, kind: str) -> None:
    _of_kind(builder.module, builder.store(value, pointer), kind)


def _of_kind(module: Any, instruction: Any, kind: str) -> Any:
    """Marked for type-based alias analysis."""
    node = module.add_metadata([kind, module.add_metadata(["kernel"]), WORD(0)])
    instruction.set_metadata("tbaa", module.add_metadata([node, node, WORD(0)]))
    return instruction
