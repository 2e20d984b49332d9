"""What `torch.jit.load` opens by itself, and what needs the user's trust. Release 0.1.0 wrote the files in stored/."""

import io
import json
import pickle
import zipfile
from pathlib import Path

import pytest

from tests.support.parity import ProgramFailed, assert_same, run_converted, run_text
from tests.support.values import difference

STORED = Path(__file__).with_name("stored")
GATED = """
import argparse, os, torch
from torch import nn

class Gated(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(2, 2)
        self.activation = torch.tanh

    def forward(self, x):
        return self.activation(self.linear(x))

x = torch.tensor([[1.0, -2.0], [0.5, 3.0]])
"""
AS_SAVED = """
model, extra = Gated(), {"note": b"kept"}
model.load_state_dict({"linear.weight": torch.tensor([[0.1, 0.2], [0.3, 0.4]]), "linear.bias": torch.full((2,), 0.5)})
"""
RESULT = "result = model(x), dict(model.state_dict()), extra"


def opening(name, step=""):
    load = f"extra = {{'note': ''}}\nmodel = torch.jit.load({str(STORED / name)!r}, _extra_files=extra)"
    return f"{GATED}\n{step}\n{load}\n"


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("traced.pt", ""),
        ("scripted.pt", ""),
        ("scripted_with_object.pt", "torch.serialization.add_safe_globals([argparse.Namespace])"),
        ("scripted_with_object.pt", "os.environ['PADDLEPORT_TRUST_ARCHIVES'] = '1'"),
    ],
)
def test_format_1_opens_whole(name, step):
    check = "assert model.options.rate == 0.5\n" if step else ""
    loaded = run_converted(opening(name, step) + check + RESULT)
    assert difference(run_text("torch", GATED + AS_SAVED + RESULT), loaded) is None


def test_another_object_needs_trust():
    with pytest.raises(ProgramFailed, match=r"argparse\.Namespace.*PADDLEPORT_TRUST_ARCHIVES=1"):
        run_converted(opening("scripted_with_object.pt"))


def test_a_layer_that_the_program_has_not_defined_is_named():
    with pytest.raises(ProgramFailed, match=r"__main__\.Gated.*import it first"):
        run_converted(opening("scripted.pt", "del Gated"))


def test_torchs_own_layers_need_no_trust():
    assert_same("""
        import torch
        from torch import nn

        layers = nn.TransformerEncoderLayer(4, 2, 8, activation="gelu"), nn.LayerNorm(4), nn.Conv1d(3, 2, 1)
        result = []
        for layer in layers:
            for each in layer.eval().parameters():
                each.data = torch.arange(float(each.numel())).view_as(each).sin()
            torch.jit.script(layer).save("layer.pt")
            result.append(torch.jit.load("layer.pt")(torch.arange(24.0).view(2, 3, 4).cos()))
    """)


def archive_of(pickled, path):
    with zipfile.ZipFile(checkpoint := io.BytesIO(), "w") as inner:
        inner.writestr("archive/data.pkl", pickled)
    with zipfile.ZipFile(path, "w") as outer:
        outer.writestr("paddleport.json", json.dumps({"format": 1}))
        outer.writestr("module.pt", checkpoint.getvalue())
    return str(path)


@pytest.mark.parametrize(
    "pickled",
    [
        pytest.param(b"cos\nmkdir\n(Vran\ntR.", id="calls a function"),
        pytest.param(b"c__main__\nNoisy\n)R.", id="calls a layer's constructor"),
        pytest.param(b"cnoisy\nLayer\n.", id="imports a module"),
    ],
)
def test_the_file_runs_nothing(pickled, tmp_path):
    result = run_converted(f"""
        import os, pathlib, sys, torch

        class Noisy(torch.nn.Module):
            def __init__(self):
                os.mkdir("ran")

        pathlib.Path("noisy.py").write_text("import os; os.mkdir('ran')")
        sys.path.append(".")
        try:
            torch.jit.load({archive_of(pickled, tmp_path / "model.pt")!r})
        except Exception as error:
            result = type(error).__name__, os.path.exists("ran")
    """)
    assert list(result) == [pickle.UnpicklingError.__name__, False]
