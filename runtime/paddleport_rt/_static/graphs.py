"""Questions about the operations of a traced program."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .shapes import key_of

_KEPT = {"builtin.parameter", "pd_op.data", "pd_op.print"}
_INCIDENTAL = {"op_callstack", "struct_name", "stop_gradient", "persistable"}


def operations(block: Any) -> Iterator[Any]:
    for op in block.ops:
        for inner in op.blocks():
            yield from operations(inner)
        yield op


def _operands(op: Any) -> list[Any]:
    """An operation's operands, including the results of its branches or of its loop body."""
    given = [value for inner in op.blocks() for value in inner.back().operands_source()]
    return [value for value in (*op.operands_source(), *given) if value.initialized()]


def _settings(op: Any) -> str:
    try:
        return repr(sorted((name, repr(each)) for name, each in op.attrs().items() if name not in _INCIDENTAL))
    except NotImplementedError:  # Paddle cannot show a complex constant
        return ""


def fingerprints(block: Any, *groups: list[Any]) -> list[list[Any]]:
    """For each value, something that is equal for values that are computed alike."""
    numbers: dict[Any, int] = {}
    of_op: dict[int, int] = {}

    def of_value(value: Any) -> Any:
        return (key := key_of(value)) and (of_op.get(key[0]), key[1])

    for op in operations(block):
        of_op[op.id()] = numbers.setdefault((op.name(), _settings(op), *map(of_value, _operands(op))), len(numbers))
    return [[of_value(value) for value in group] for group in groups]


def depends_on_arguments(value: Any) -> bool:
    """Whether a value depends on the elements of the arguments, and not only on their shapes."""
    waiting, seen = [value], set()
    for each in waiting:
        if (op := each.get_defining_op()) is None or op.name() == "pd_op.data":
            return True
        if op.id() not in seen and not op.name().startswith("pd_op.shape"):
            seen.add(op.id())
            waiting += _operands(op)
    return False


def erase_unused(block: Any, outputs: list[Any]) -> None:
    """Paddle's own pruning would also drop writes to buffers and assertions, and refuses an unused argument."""
    wanted = {key_of(value) for value in outputs}
    for op in reversed(block.ops):
        is_kept = op.name() in _KEPT or op.name().endswith("_") or op.num_regions() or not op.num_results()
        if not is_kept and all(value.use_empty() and key_of(value) not in wanted for value in op.results()):
            op.erase()


def erase_from(block: Any, count: int) -> None:
    """Keep the first `count` operations, and any parameter."""
    for op in reversed(block.ops[count:]):
        if op.name() != "builtin.parameter":
            op.erase()
