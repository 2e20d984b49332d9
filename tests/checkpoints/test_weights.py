"""Converting weight files."""

import itertools
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from safetensors.numpy import load_file, save_file

from paddleport.weights import convert_weights
from tests.support.parity import run_text
from tests.support.values import difference

DTYPES = st.sampled_from(["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"])
SHAPES = arrays.array_shapes(min_dims=0, min_side=0, max_side=3)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.dictionaries(st.text("ab.é", min_size=1), arrays.arrays(DTYPES, SHAPES), max_size=4))
def test_every_format_keeps_every_bit(tmp_path_factory, tensors):
    folder = tmp_path_factory.mktemp("weights")
    paths = [folder / name for name in ("a.safetensors", "b.pt", "c.pdparams", "d.safetensors")]
    save_file(tensors, paths[0])
    for source, target in itertools.pairwise(paths):
        convert_weights(source, target)

    def bits(table):
        return {name: (array.dtype, array.shape, array.tobytes()) for name, array in table.items()}

    assert bits(load_file(paths[-1])) == bits(tensors)


def test_torch_and_paddle_read_each_other(tmp_path):
    first, second, third, fourth = (tmp_path / name for name in ("a.pt", "b.pdparams", "c.pdparams", "d.pth"))
    expected = run_text(
        "torch",
        f"""
        import torch
        result = {{"w": torch.nn.Parameter(torch.arange(6.0).reshape(2, 3).t()), "h": torch.ones(2).bfloat16()}}
        torch.save(result, {str(first)!r})
        """,
    )
    convert_weights(first, second)
    on_paddle = run_text(
        "paddle", f"import paddle\nresult = paddle.load({str(second)!r})\npaddle.save(result, {str(third)!r})"
    )
    convert_weights(third, fourth)
    assert difference(expected, on_paddle) is None
    assert difference(expected, run_text("torch", f"import torch\nresult = torch.load({str(fourth)!r})")) is None


def test_nested_checkpoint_is_flattened_with_neither_framework(tmp_path):
    (tmp_path / "a.pdparams").write_bytes(pickle.dumps({"model": {"w": np.ones(2)}, "epoch": 3}))
    program = """
import sys, pathlib, paddleport.weights
paddleport.weights.convert_weights(pathlib.Path("a.pdparams"), pathlib.Path("b.safetensors"))
assert not {"paddle", "torch"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert list(load_file(tmp_path / "b.safetensors")) == ["model.w"]
    assert b'"epoch":"3"' in (tmp_path / "b.safetensors").read_bytes()


class MakesFolder:
    def __reduce__(self):
        return os.mkdir, ("made",)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdparams", pickle.dumps(MakesFolder()), "could run code"),
        ("a.pdparams", pickle.dumps({"w": np.array([None])}), "not numeric"),
        ("a.pdparams", pickle.dumps({"w": np.ones(99)})[:200], "damaged"),
        ("a.pt", b"text", "not a torch checkpoint"),
        ("a.safetensors", b"version https://git-lfs", "not a safetensors file"),
        ("a.onnx", b"", "cannot tell the format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        convert_weights(tmp_path / name, tmp_path / "out.pt")
    assert os.listdir(tmp_path) == [name]
