"""Making a saved program right under Paddle Inference's default settings, which turn oneDNN on."""

from __future__ import annotations

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import paddle
from paddle.base import core

from . import probes
from .probes import Probe

# In Paddle 3.3.1 their oneDNN kernels and fusions misread layouts, crash or hang.
_UNSOUND = {
    f"pd_op.{name}"
    for name in (
        *("transpose", "reshape", "squeeze", "flatten", "slice", "pad", "pad3d", "expand"),
        *("sum", "mean", "max", "min", "layer_norm", "bilinear_interp", "nearest_interp"),
    )
}
# Its passes fuse these into the operation before them, whatever the dtype, and lose part of their meaning.
_FUSED = {"pd_op.scale", "pd_op.reshape", "pd_op.unsqueeze", "pd_op.add"}
_RUN = """
import pickle, sys, paddle, paddle.inference
config = paddle.inference.Config(sys.argv[1] + ".json", sys.argv[1] + ".pdiparams")
config.disable_glog_info()
predictor = paddle.inference.create_predictor(config)
with open(sys.argv[2], "rb") as file:
    calls = [[paddle.to_tensor(each, place="cpu") for each in call] for call in pickle.load(file)]
answers = [[each.numpy() for each in predictor.run(call)] for call in calls]
with open(sys.argv[2], "wb") as file:
    pickle.dump(answers, file)
"""


def problem_of(path: Path, expected: list[Probe], is_random: bool, seconds: float) -> str | None:
    """What Paddle Inference gets wrong. It runs in a process of its own, which it may end."""
    with tempfile.TemporaryDirectory() as folder:
        arrays = Path(folder, "arrays")
        arrays.write_bytes(pickle.dumps([[each.numpy() for each in probes.leaves(call)] for call, _ in expected]))
        try:
            run = subprocess.run([sys.executable, "-c", _RUN, path, arrays], capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            return f"it has not finished after {seconds:.0f} seconds"
        answers = pickle.loads(arrays.read_bytes())
    if run.returncode:
        said = run.stderr.decode(errors="replace").strip().rpartition("\n")[2].strip()
        return f"it fails with status {run.returncode}: {said}"
    for (_, wanted), found in zip(expected, answers):
        if problem := probes.difference(wanted, [paddle.to_tensor(each) for each in found], values=not is_random):
            return problem
    return None


def _operations(block: Any) -> Iterator[Any]:
    for operation in list(block.ops):
        yield operation
        for inner in operation.blocks():
            yield from _operations(inner)


def _is_float32(value: Any) -> bool:
    return value.initialized() and value.is_dense_tensor_type() and value.dtype == paddle.float32


def _widen(operation: Any) -> None:
    paddle.pir.set_insertion_point(operation)
    # The later operands of the others are sizes and fill values.
    for operand in operation.operands()[: 3 if operation.name() == "pd_op.layer_norm" else 1]:
        if _is_float32(operand.source()):
            operand.set_source(paddle._C_ops.cast(operand.source(), paddle.float64))
    paddle.pir.set_insertion_point_after(operation)
    for result in filter(_is_float32, operation.results()):
        result.set_type(paddle.pir.create_shaped_type(operation.operand_source(0).type(), result.shape))
        narrow = paddle._C_ops.cast(result, paddle.float32)
        result.replace_all_uses_with(narrow)
        narrow.get_defining_op().operand(0).set_source(result)


def _separate(operation: Any) -> None:
    paddle.pir.set_insertion_point(operation)
    for operand in operation.operands()[: 2 if operation.name() == "pd_op.add" else 1]:
        operand.set_source(paddle._C_ops.assign(operand.source()))


def keep_from_onednn(path: Path) -> None:
    """Rewrite the program: unsound operations run in float64, which oneDNN lacks, and a copy prevents each fusion."""
    with paddle.pir_utils.IrGuard():
        program = paddle.static.Program()
        core.deserialize_pir_program(f"{path}.json", program, 1)
        with paddle.static.program_guard(program):
            for operation in list(_operations(program.global_block())):
                if operation.name() in _UNSOUND and _is_float32(operation.operand_source(0)):
                    _widen(operation)
                elif operation.name() in _FUSED:
                    _separate(operation)
        core.serialize_pir_program(program, f"{path}.json")
