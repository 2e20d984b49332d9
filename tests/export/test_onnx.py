"""`torch.onnx.export` writes a file that gives torch's answers, or writes nothing."""

import os
import sys

import numpy as np
import pytest

from benchmarks.support import installed
from tests.support.parity import run_text

MODEL = """
import torch
from torch import nn

class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(2, 3, 3), nn.BatchNorm2d(3), nn.ReLU(), nn.Dropout())
        self.head = nn.Linear(3, 2)

    def forward(self, x, shift):
        y = self.features(x).mean((2, 3))
        return self.head(y).softmax(-1), y + shift

model = Model()
with torch.no_grad():
    for each in model.parameters():
        each.copy_(torch.arange(each.numel()).view(each.shape).cos())
x, shift = torch.arange(5 * 2 * 6 * 7.0).view(5, 2, 6, 7).sin() * 3, torch.ones(3)
"""
EXPORT = """
import numpy, onnxruntime, pathlib
axes = {"image": {0: "batch", 3: "width"}, "scores": {0: "batch"}}
names = {"input_names": ["image", "shift"], "output_names": ["scores", "features"]}
torch.onnx.export(model, (x[:2, ..., :5], {"shift": shift}), "model.onnx", dynamic_axes=axes, opset_version=17, **names)
assert model.training
session = onnxruntime.InferenceSession("model.onnx")
assert session.get_inputs()[0].shape == ["batch", 2, 6, "width"]
numpy.savez("answers", *session.run(["scores", "features"], {"image": x.numpy(), "shift": shift.numpy()}))

class Unconvertible(nn.Module):
    def forward(self, x):
        return torch.special.i0(x)

try:
    torch.onnx.export(Unconvertible(), x, "other.onnx")
except NotImplementedError as error:
    print(error, pathlib.Path("other.onnx").exists())
"""


def test_export(work):
    folders = map(installed, ("paddle2onnx==2.1.0", "onnx==1.17.0", "onnxruntime==1.32.0"))
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join([*map(str, folders), os.environ.get("PYTHONPATH", "")])}
    work.write({"src/export.py": MODEL + EXPORT})
    work.convert()
    printed = work.command(sys.executable, "out/export.py", env=variables)
    assert "paddle2onnx cannot convert this model" in printed and " False" in printed
    expected = run_text("torch", MODEL + "result = [each.tolist() for each in model.eval()(x, shift)]")
    for wanted, found in zip(expected, np.load(work / "answers.npz").values(), strict=True):
        assert found == pytest.approx(np.array(wanted), rel=1e-4, abs=1e-5)
