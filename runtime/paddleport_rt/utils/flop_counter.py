"""`FlopCounterMode`. As in torch it counts products and convolutions, two operations to a multiply-add."""

from __future__ import annotations

import functools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .. import method
from .._core import overriding
from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._tensor.aten_operators import operator
from ..nn.modules.module import register_module_forward_hook, register_module_forward_pre_hook
from ..overrides import TorchFunctionMode

__all__ = ["FlopCounterMode"]

# Each has products inside it, which torch counts or not by the kernel that it picks.
_NOT_COUNTED = {"bilinear", "einsum", "tensordot", "scaled_dot_product_attention", "multi_dot", "chain_matmul"}
_PRODUCTS = {"matmul", "__matmul__", "mm", "bmm", "addmm", "baddbmm", "linear"}


def _cost(name: str, given: list[Any], result: Tensor) -> Iterator[tuple[str, int, list[Tensor]]]:
    """The operator that torch would run, its count, and the two factors."""
    if name.startswith(("conv1d", "conv2d", "conv3d", "conv_transpose")):
        input, weight = given[:2]
        yield (
            "convolution",
            2 * math.prod((input if "transpose" in name else result).shape) * math.prod(weight.shape[1:]),
            [input, weight],
        )
    elif name in _PRODUCTS:
        first, second = given[1:3] if name in ("addmm", "baddbmm") else given[:2]
        is_batched = second.ndim > 2 or name.startswith("b")
        has_bias = name == "linear" and len(given) > 2
        if second.ndim > 1:  # a product with a vector is not counted
            as_run = name if "add" in name else "bmm" if is_batched else "addmm" if has_bias else "mm"
            yield as_run, 2 * math.prod(result.shape) * first.shape[-1], [first, second]


class FlopCounterMode(TorchFunctionMode):
    def __init__(self, mods: Any = None, depth: int = 2, display: bool = True, custom_mapping: Any = None) -> None:
        if custom_mapping:
            refuse("FlopCounterMode", "custom_mapping names torch's kernels, which do not run here")
        self.depth, self.display = depth, display  # torch ignores `mods` too
        self.flop_counts: dict[str, dict[Any, int]] = defaultdict(lambda: defaultdict(int))
        self._names: dict[Any, str] = {}
        self._running: list[str] = []

    def get_total_flops(self) -> int:
        return sum(self.flop_counts["Global"].values())

    def get_flop_counts(self) -> dict[str, dict[Any, int]]:
        return {name: dict(counts) for name, counts in self.flop_counts.items()}

    def get_table(self, depth: int | None = None) -> str:
        shown = (each for each in self.flop_counts.items() if each[0].count(".") < (depth or self.depth or math.inf))
        return "\n".join(f"{name:40} {sum(counts.values()):>20,}" for name, counts in shown)

    def _enter_module(self, module: Any, args: Any) -> None:
        if module not in self._names:
            for name, each in module.named_modules(prefix=type(module).__name__):
                self._names.setdefault(each, name)
        self._running.append(self._names[module])

    def _leave_module(self, module: Any, args: Any, result: Any) -> None:
        self._running.pop()

    def __enter__(self) -> Any:
        self.flop_counts.clear()
        self._hooks = [
            register_module_forward_pre_hook(self._enter_module),
            register_module_forward_hook(self._leave_module, always_call=True),
        ]
        return super().__enter__()

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        for hook in self._hooks:
            hook.remove()
        if self.display:
            print(self.get_table())

    def _add(self, owners: set[str], name: str, count: int, gradient: Any = None) -> None:
        for owner in owners if count else ():
            self.flop_counts[owner][operator(name)] += count

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func.__name__ in _NOT_COUNTED:
            refuse("FlopCounterMode", f"{func.__name__} is not counted here; write it with matmul")
        result = overriding.disabled(func, types, args, kwargs)
        given = [each for each in (*args, *(kwargs or {}).values()) if isinstance(each, Tensor)]
        for name, count, factors in _cost(func.__name__, given, result):
            self._add(owners := {"Global", *self._running}, name, count)
            if not result.stop_gradient:
                again = {"convolution": "convolution_backward", "addmm": "mm", "baddbmm": "bmm"}.get(name, name)
                backward = owners, again, count * sum(not each.stop_gradient for each in factors)
                with overriding.suspended():
                    self._hooks.append(method.register_hook(result, functools.partial(self._add, *backward)))
        return result
