"""Tracing converted code into a Paddle program that gives the eager answer."""

from __future__ import annotations

import contextlib
import copy
import random
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
import paddle
from paddle.jit.dy2static.error import ERROR_DATA
from paddle.jit.dy2static.program_translator import ALREADY_D2S, convert_to_static
from paddle.jit.dy2static.utils import patch_method_guard

from .._core import tracing
from .._core.aliases import native_is_contiguous
from .._core.errors import UnsupportedError, refuse
from .._core.kernels import map_tensors, tensors_in
from .._core.tracing import read_traced
from . import graphs
from .arguments import Writes
from .entrances import entrances_among, loaded_parts
from .half_precision import widen_missing_kernels
from .rewritten import changed_copies, rewritten_afresh
from .sizes import OpenNumber, Sizes, ValueNeededError
from .state import Change, NotStored, Snapshot
from .surroundings import Surroundings
from .values import like_eager_tensors
from .views import Views

Value = paddle.pir.Value
_NAME = "paddle.jit.to_static"


def _python_generators() -> Any:
    _, words, position, *_ = np.random.get_state()
    return random.getstate(), np.asarray(words).tobytes(), position


def _refuse_counters(names: list[str]) -> None:
    if names:
        refuse(_NAME, f"each call changes {names[0]}, which a program cannot; keep that in a buffer")


def _values_in(structure: Any) -> list[Any]:
    return [each for each in tensors_in(structure) if isinstance(each, Value)]


def _as_output(result: Any) -> Any:
    """Saving drops the 1 from a final `x + 1`, unless another operation follows."""
    return paddle.assign(Value(read_traced(result)))


def _make_distinct(block: Any, outputs: list[Any]) -> None:
    """Paddle Inference merges outputs that are computed alike, and then cannot find them."""
    while len(outputs) > 1:
        (prints,) = graphs.fingerprints(block, outputs)
        repeated = [output for number, output in enumerate(outputs) if prints[number] in prints[:number]]
        if not repeated:
            return
        for output in repeated:
            output.value_assign(paddle.assign(output))


def _store(original: Any, new: Any) -> None:
    """Overwrite an argument, parameter or buffer at the end. The program and its backward pass read an earlier copy."""
    end = paddle.pir.get_current_insertion_point()
    paddle.pir.set_insertion_point_after(original.get_defining_op())
    earlier = paddle.assign(original)
    paddle.pir.set_insertion_point(end)
    original.replace_all_uses_with(earlier)
    earlier.get_defining_op().operand(0).set_source(original)
    trained = not original.stop_gradient
    with paddle.no_grad():
        paddle.assign(new, original)
    original.stop_gradient = not trained


class Trace:
    """One attempt. With `rewriting`, Paddle turns each `if` and loop that depends on a tensor into an operation."""

    def __init__(self, rewriting: bool, function: Any, owner: Any) -> None:
        self.rewriting, self._roots = rewriting, (function, owner)
        self.sizes, self.views, self.state = Sizes(), Views(), Snapshot()
        self.surroundings = Surroundings(*self._roots)
        # The first value of each argument, parameter or buffer that is written, and whether the last has a gradient.
        self.written: list[tuple[Any, bool]] = []

    def watch(self, module: Any) -> None:
        self.state.add(module, read_traced)

    def _call(self, function: Callable[[], Any]) -> tuple[Any, list[tuple[Any, Any]]]:
        """The outputs, and the first and last value of each thing from outside that was written."""
        self.views, generators = Views(), _python_generators()
        try:
            with like_eager_tensors(), entrances_among(self.surroundings.functions):
                outputs = function()
            outputs = map_tensors(_as_output, outputs)
            self.views.check_doubts()
            written = [(first, Value(each)) for each, first in self.views.written.values()]
        finally:
            for each, first in self.views.written.values():
                each.value_assign(first)
        if _python_generators() != generators:
            refuse(_NAME, "the code draws from Python's or NumPy's generator, and a program would repeat that one draw")
        return outputs, [(first, last) for first, last in written if not self.views.is_in_doubt(last)]

    def _is_buffer_update(self, change: Change) -> bool:
        """As in `self.mean = 0.9 * self.mean + ...`, which the program does by overwriting the buffer."""
        old, new = change.before, change.after
        if not (isinstance(old, paddle.Tensor) and isinstance(new, Value)):
            return False
        is_buffer = any(change.container is buffers for buffers in self.state.buffer_tables)
        return is_buffer and old.shape == new.shape and old.dtype == new.dtype

    def _check_repeatable(self, function: Callable[[], Any], outputs: Any, changes: list[Change]) -> None:
        """The call changed Python's state. That is harmless if a second call builds the same program."""
        block = paddle.static.default_main_program().global_block()
        count, again = len(block.ops), self._call(function)[0]
        _refuse_counters(self.surroundings.changed_numbers())
        names = ", ".join(dict.fromkeys(change.name for change in changes)) or "a global or another object"
        first, second = graphs.fingerprints(block, _values_in(outputs), _values_in(again))
        numbers = {(id(each.container), each.key): each.after for each in changes if type(each.after) in (int, float)}
        now = {(id(each.container), each.key): each.after for each in self.state.changes(read_traced)}
        if first != second or any(type(now.get(key)) is not type(n) or now[key] != n for key, n in numbers.items()):
            refuse(_NAME, f"each call depends on what the last left in {names}; keep that in a buffer of a fixed shape")
        graphs.erase_from(block, count)

    def run(self, function: Callable[[], Any]) -> Any:
        outer, tracing.current = tracing.current, self
        try:
            for layer in self.surroundings.layers:
                self.watch(layer)
            outputs, written = self._call(function)
            _refuse_counters(changed_copies())
            others = []
            for change in list(self.state.changes(read_traced)):
                if self._is_buffer_update(change):
                    old = read_traced(change.before)
                    written = [pair for pair in written if not pair[0].is_same(old)] + [(old, Value(change.after))]
                    change.container[change.key] = change.before
                else:
                    others.append(change)
            stored = [each for each in others if any(map(graphs.depends_on_arguments, _values_in(each.after)))]
            earlier, self.surroundings = self.surroundings, Surroundings(*self._roots)
            if others or earlier.have_changed() or earlier.have_grown_into(self.surroundings):
                self._check_repeatable(function, outputs, others)
            strided = {tensor.name for tensor in self.state.tensors() if not native_is_contiguous(tensor)}
            if any(original.name in strided for original, _ in written):
                refuse(_NAME, "a program cannot write to a module's tensor that is a view; store a clone()")
            self.written = [(original, not new.stop_gradient) for original, new in written]
            for original, new in [(original, paddle.assign(new)) for original, new in written]:
                _store(original, new)
            block = paddle.static.default_main_program().global_block()
            graphs.erase_unused(block, _values_in(outputs))
            widen_missing_kernels(block)
            _make_distinct(block, _values_in(outputs))
        finally:
            tracing.current = outer
            self.state.restore()
        for change in stored:
            if not isinstance(change.container, list) and not isinstance(change.after, OpenNumber):
                change.container[change.key] = NotStored(change.name, change.before)
        return outputs


def _writes_of(program: Any, written: list[tuple[Any, bool]]) -> Writes:
    given = [each for each in paddle.utils.flatten(program.inputs) if isinstance(each, Value)]
    arguments = {n: gradient for n, each in enumerate(given) for value, gradient in written if value.is_same(each)}
    tensors, values = program.parameters
    changed = [tensor for tensor, each in zip(tensors, values) if any(value.is_same(each) for value, _ in written)]
    return Writes(arguments, tensors, changed)


def _attempt(build: Any, func_spec: Any, owner: Any, options: dict[str, Any], rewriting: bool) -> Any:
    trace, function = Trace(rewriting, func_spec.dygraph_function, owner), func_spec.dygraph_function
    with_hooks = options.get("with_hook") and owner is not None and function.__name__ == "forward"

    def call(*args: Any, **kwargs: Any) -> Any:
        chosen = function
        if rewriting:
            chosen = convert_to_static(function) if owner is None else convert_to_static(function).__get__(owner)
        with patch_method_guard(owner, "forward", chosen) if with_hooks else contextlib.nullcontext():
            return (owner if with_hooks else chosen)(*args[owner is not None :], **kwargs)

    def traced(*args: Any, **kwargs: Any) -> Any:
        with rewritten_afresh():
            return trace.run(lambda: call(*args, **kwargs))

    setattr(traced, ALREADY_D2S, True)
    stand_in = copy.copy(func_spec)
    stand_in._dygraph_function, stand_in._class_instance = traced, None
    program = build(func_spec=stand_in, class_instance=owner, **{**options, "with_hook": False})
    program.function = function
    surroundings = Surroundings(function, owner)
    program.kwargs["is_outdated"] = lambda: any(trace.state.changes()) or surroundings.have_changed()
    program.kwargs["writes"] = _writes_of(program, trace.written)
    return program


def _capture(build: Any, func_spec: Any, owner: Any, options: dict[str, Any], rewriting: bool) -> Any:
    """An attempt counts only if it loaded no further part of the runtime."""
    while True:
        before = loaded_parts()
        try:
            program = _attempt(build, func_spec, owner, options, rewriting)
        except Exception:
            if loaded_parts() == before:
                raise
        if loaded_parts() == before:
            return program


def _as_raised(error: Exception) -> Exception:
    """Paddle wraps an error in a report on rewritten code. For code that ran as written, the traceback says more."""
    report = getattr(error, ERROR_DATA, None)
    original = error if report is None else report.error_value

    def raise_again() -> None:
        raise original

    setattr(original, ERROR_DATA, SimpleNamespace(raise_new_exception=raise_again, error_value=original))
    return original


def capture(build: Any, func_spec: Any, class_instance: Any, **options: Any) -> Any:
    """Trace the code unchanged.

    Only if that fails, as it does at `if x.sum() > 0`, let Paddle rewrite its control flow.
    """
    try:
        return _capture(build, func_spec, class_instance, options, rewriting=False)
    except Exception as error:
        first = _as_raised(error)
    if isinstance(first, UnsupportedError):
        raise first
    try:
        return _capture(build, func_spec, class_instance, options, rewriting=True)
    except Exception as error:
        second = _as_raised(error)
    if isinstance(second, (UnsupportedError, ValueNeededError)):
        raise second
    if isinstance(first, (TypeError, AttributeError)) and "pir.Value" in str(first):
        raise _as_raised(UnsupportedError(f"{_NAME}: the operation above needs an eager tensor's memory")) from first
    raise first from second
