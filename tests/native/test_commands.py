"""`convert --native` as users call it."""

import json
import shutil
import sys
from pathlib import Path

from tests.support import ROOT

TRAIN = """import sys
import torch
from torch import nn

model = nn.Linear(3, 2)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for _ in range(2):
    x = torch.randn(int(sys.argv[1]), 3)
    kept = x[:, 0] > 0
    weights = kept if len(sys.argv) < 3 else None
    loss = (model(x).square().mean(dim=1) * weights).sum()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
open("trained.txt", "w").write("done")
"""
NAN = "import torch\n\nx = torch.tensor([float('nan'), 1.0])\ny = torch.relu(x)\nz = torch.cos(x[1:])\n"


def native(work, *words, **options):
    return work.run("convert", "src", "-o", "out", "--native", *words, **options)


def test_a_run_is_learned_from_and_its_facts_outlive_other_edits(work):
    work.write({"src/train.py": TRAIN, "src/unused.py": "import torch\ny = torch.ones(2)\n"})
    said = native(work, "--", "train.py", "4")
    assert "The same on Paddle" in said
    assert "No run has checked the torch code in unused.py (1 line)" in said
    assert sorted(work.snapshot("src")) == ["train.py", "unused.py"]
    assert sorted(work.snapshot("out")) == ["paddleport_helpers.py", "train.py", "unused.py"]
    assert 'weights.astype("float32")' in work.read("out/train.py")
    assert "The same" in work.run("verify", "src", "out", "--", "train.py", "7")

    work.replace("src/train.py", "model =", "unused = torch.ones(2)\nmodel =")
    native(work)
    assert 'weights.astype("float32")' in work.read("out/train.py")
    work.run("convert", "src", "-o", "out")
    assert "paddleport_helpers.py" not in work.snapshot("out")


def test_only_a_line_that_differs_moves_to_the_runtime(work):
    work.write({"src/a.py": NAN})
    said = native(work, "--report", "report.json", "--", "a.py")
    assert "torch.relu: `verify` found" in said
    assert "y = rt.relu(x)\nz = paddle.cos(x[1:])" in work.read("out/a.py")
    assert [each["line"] for each in json.loads(work.read("report.json"))["runtime_lines"]] == [4]
    native(work)
    assert "rt.relu" in work.read("out/a.py")


def test_a_run_does_not_call_the_iterator_of_a_list_subclass(work):
    own = "class Replay(list):\n    def __iter__(self):\n        raise AssertionError(self)\n"
    work.write({"src/a.py": f"import torch\n{own}replay = Replay()\nreplay.append(torch.ones(2))\nsame = replay\n"})
    assert "The same on Paddle" in native(work, "--", "a.py")


def test_layer_norm_of_one_sample_needs_no_runtime(work):
    calls = "y = torch.nn.LayerNorm(3)(torch.randn(3))\nz = torch.nn.functional.layer_norm(torch.randn(2, 3), (2, 3))\n"
    work.write({"src/a.py": f"import torch\n{calls}"})
    said = native(work, "--", "a.py")
    assert "No line needs the runtime" in said and "The same on Paddle" in said


def test_a_graph_that_torch_can_use_again_is_retained(work):
    cast = "x = torch.ones(2, dtype=torch.float64, requires_grad=True).float()"
    work.write({"src/a.py": f"import torch\n{cast}\nfor _ in range(2):\n    x.exp().sum().backward()\n"})
    assert "No line needs the runtime" in native(work, "--", "a.py")
    assert ".backward(retain_graph=True)" in work.read("out/a.py")


def test_a_failing_original_writes_nothing(work):
    work.write({"src/a.py": "import torch\nraise KeyError('no data')\n"})
    assert "no data" in native(work, "--", "a.py", status=2)
    assert not (work / "out").exists()


def test_each_side_of_the_run_may_have_its_own_python(work):
    work.write({"src/a.py": NAN})
    for option in ("--torch-python", "--paddle-python"):
        assert "no-such-python" in native(work, option, "no-such-python", "--", "a.py", status=2)
        assert "needs a program to run" in native(work, option, "python", status=2)


def test_a_mark_needs_no_runtime(work):
    caught = "try:\n    symbolic_trace(1)\nexcept NotImplementedError as error:\n    print(error)\n"
    work.write({"src/a.py": f"from torch.fx import symbolic_trace\n{caught}"})
    assert "PP001" in native(work, status=1)
    assert not (work / "out/paddleport_rt").exists()
    assert work.command(sys.executable, "out/a.py").startswith("torch.fx")


def test_damaged_facts_are_named(work):
    work.write({"src/a.py": NAN, "out/.paddleport/facts.json": "[1"})
    assert "facts.json is damaged" in native(work, status=2)


def test_the_hook_adds_helpers_and_keeps_edits_to_them(work):
    work.write(
        {"pyproject.toml": "[tool.paddleport]\nnative = true\n", "a.py": "from torch import nn\nm = nn.Linear(1, 2)\n"}
    )
    work.run("convert", "--in-place", "--force", "a.py")
    work.replace("paddleport_helpers.py", "as in a torch checkpoint", "as we like it")
    work.write({"b.py": "import a\nimport torch\nprint(a.m(torch.arange(1.0)).shape)\n"})
    work.run("convert", "--in-place", "--force", "b.py")
    assert "as we like it" in work.read("paddleport_helpers.py")
    assert "[2]" in work.command(sys.executable, "b.py")


def test_ruff_finds_nothing_and_converting_again_changes_nothing(work):
    shutil.copytree(Path(__file__).with_name("programs"), work / "src")
    shutil.copy(ROOT / "examples/cnn.py", work / "src")
    work.command(sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--fix", cwd=work / "src")
    native(work)
    work.command(sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", cwd=work / "out")
    assert "Would convert 0 of" in work.run("convert", "--diff", "--native", "out")
