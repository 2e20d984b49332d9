import subprocess
import sys

from paddleport.source import convert_source

CALLS = {
    "torch.cat([x, torch.ones(4, 4)])": "torch.cat",
    "torch.nn.functional.cross_entropy(x, torch.tensor([7, 1]))": "torch.nn.functional.cross_entropy",
    "torch.linalg.inv(x)": "torch.linalg.inv",
    "x.add_(torch.ones(5))": "torch.Tensor.add_",
    "torch.nn.Sequential(torch.nn.ReLU(), torch.nn.Linear(4, 2))(x)": "torch.nn.Linear",
    "torch.nn.Conv2d(3, 3, 3)(x)": "torch.nn.Conv2d",
    "torch.optim.SGD([], 0.1)": "torch.optim.SGD",
}


def stderr_of(tmp_path, text):
    (tmp_path / "train.py").write_text(text)
    return subprocess.run([sys.executable, tmp_path / "train.py"], capture_output=True, text=True).stderr


def test_a_traceback_ends_with_the_torch_call_the_programs_line_and_the_error(tmp_path):
    report = "except Exception:\n    sys.excepthook(*sys.exc_info())\n"
    attempts = "".join(f"try:\n    {call}\n{report}" for call in [*CALLS, "int('x')"])
    text = convert_source(f"import sys\nimport torch\nx = torch.ones(2, 3)\n{attempts}x.add_(torch.ones(7))\n").text
    *reports, own_error, uncaught = stderr_of(tmp_path, text).split("Traceback (most recent call last):\n")[1:]
    for report, name in zip([*reports, uncaught], [*CALLS.values(), "torch.Tensor.add_"], strict=True):
        call, statement, error = report.splitlines()[-3:]
        place, line = call.rsplit(":", 1)
        assert place == f"  In {name}, called at {tmp_path / 'train.py'}"
        assert statement.strip() == text.splitlines()[int(line) - 1].strip()
        assert error.partition(":")[0].endswith("Error")
    assert "called at" not in own_error


def test_the_runtime_is_silent_and_keeps_the_programs_own_hook(tmp_path):
    text = "import sys\nsys.excepthook = lambda *error: print('mine', file=sys.stderr)\nimport paddleport_rt\n"
    # Paddle's kernels log a warning when they promote a dtype.
    text += "x = paddleport_rt.arange(3)\nx.sin() + x.double(), x / x\n1 / 0\n"
    assert stderr_of(tmp_path, text) == "mine\n"
