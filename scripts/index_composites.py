"""Writes which aten operators torch runs for each operation that is not one itself, from the samples of `op_db`."""

from __future__ import annotations

import contextlib
import itertools
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

TABLE = Path(__file__).parents[1] / "runtime/paddleport_rt/_tensor/composites.txt"
HEADER = "# From scripts/index_composites.py. An operation: the operators that get its arguments | those that follow\n"
SAMPLES = 30


class Tracing(TorchDispatchMode):
    def __init__(self, arguments: Any, first: set[str], later: set[str]) -> None:
        super().__init__()
        self.given = {id(each) for each in tree_leaves(arguments) if isinstance(each, torch.Tensor)}
        self.first, self.later = first, later

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        operands = {id(each) for each in tree_leaves((args, kwargs)) if isinstance(each, torch.Tensor)}
        if operands:
            (self.later if operands.isdisjoint(self.given) else self.first).add(func.overloadpacket.__name__)
        return func(*args, **(kwargs or {}))


def main() -> None:
    warnings.simplefilter("ignore")
    first: dict[str, set[str]] = defaultdict(set)
    later: dict[str, set[str]] = defaultdict(set)
    for entry in op_db:
        name, supported = entry.name.rpartition(".")[2], entry.supported_dtypes("cpu")
        dtype = next((each for each in (torch.float32, torch.int64, torch.complex64) if each in supported), None)
        if dtype is None or name.startswith("_") or entry.name.startswith(("masked.", "torch.ops.")):
            continue
        for sample in itertools.islice(entry.sample_inputs("cpu", dtype), SAMPLES):
            tracing = Tracing((sample.input, sample.args, sample.kwargs), first[name], later[name])
            with contextlib.suppress(RuntimeError, AssertionError), tracing:
                entry.op(sample.input, *sample.args, **sample.kwargs)
    rows = [
        f"{name}: {' '.join(sorted(first[name]))} | {' '.join(sorted(later[name] - first[name]))}".strip() + "\n"
        for name in sorted(first)
        if first[name] and name not in first[name] and not name.endswith("_")
    ]
    TABLE.write_text(HEADER + "".join(rows))


if __name__ == "__main__":
    main()
