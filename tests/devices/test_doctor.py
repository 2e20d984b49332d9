import sys

import pytest

from .stand_in import environment

on_a_gpu = pytest.mark.parametrize("accelerator", ["gpu"], indirect=True)


def test_nothing_differs_on_the_stand_in(work, accelerator):
    said = work.run("doctor", env=environment(accelerator))
    assert all(
        part in said for part in ("paddleport 0.", "Paddle 3.3", f"cuda:1 is {accelerator}:1", "Nothing differs")
    )


def test_with_no_accelerator_the_cpu_is_checked(work):
    said = work.run("doctor", "conv", "placement")
    assert all(part in said for part in ("sees no accelerator", "layers: 5 of 5 pass", "Nothing differs"))
    assert "Paddle sees cpu" in work.run("doctor", "--device", "cuda", status=2)


@on_a_gpu
def test_an_outputs_copy_reports_each_kind_of_fault_and_goes_on(work, accelerator):
    work.write({"src/main.py": "import torch\nx = torch.zeros(1)\n"})
    work.run("convert", "src", "-o", "out")
    functional = "out/paddleport_rt/nn/functional"
    work.replace(f"{functional}/normalization.py", "if is_on_card(input):", "if False:")
    work.replace(f"{functional}/pooling.py", "    halved =", "    __import__('os')._exit(7)\n    halved =")
    work.replace("out/paddleport_rt/nn/modules/_recurrence.py", "    block =", "    raise OSError('lost')\n    block =")
    checks = "BatchNorm2d in float32", "layers: MaxPool2d in float32", "GRU in float32", "moves"
    command = sys.executable, "-m", "paddleport_rt.doctor", *checks
    said = work.command(*command, cwd=work / "out", env=environment(accelerator), status=1)
    assert "FAILED layers: BatchNorm2d in float32: result 1 has" in said
    assert "FAILED layers: MaxPool2d in float32: ended the process with status 7" in said
    assert "FAILED layers: GRU in float32: OSError: lost" in said
    assert "layers: 0 of 3 pass\nplacement: 2 of 2 pass" in said
