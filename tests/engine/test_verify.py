"""`paddleport verify` and the pytest plugin on the NumPy engine."""

import json
import os
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest

from paddleport.errors import CannotStart
from paddleport.verify import compare, record
from tests.support import ROOT
from tests.support.workspace import Workspace

EXAMPLE = "wave_packet.py"
ADVICE = "install paddleport[paddle]"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("recorded"))
    work.write({f"src/{EXAMPLE}": (ROOT / "examples" / EXAMPLE).read_text()})
    work.run("convert", "src", "-o", "out")
    record(work / "src", [EXAMPLE], work / "recording")
    return work


@pytest.fixture(scope="module")
def only_numpy(tmp_path_factory):
    """A Python that has NumPy and nothing else."""
    work = Workspace(tmp_path_factory.mktemp("only_numpy"))
    work.command(sys.executable, "-m", "venv", "--without-pip", "env")
    packages = sysconfig.get_path("purelib", "posix_prefix", {"base": work / "env"})
    for entry in Path(np.__file__).parents[1].glob("numpy*"):
        os.symlink(entry, Path(packages, entry.name))
    return str(work / "env/bin/python")


@pytest.fixture
def edited(recorded, work):
    """Compares the example on the engine, after an edit to its conversion."""

    def run(old, new, **options):
        work.write({f"out/{EXAMPLE}": recorded.read(f"out/{EXAMPLE}")})
        work.replace(f"out/{EXAMPLE}", old, new)
        os.symlink(recorded / "out/paddleport_rt", work / "out/paddleport_rt")
        return compare(recorded / "src", work / "out", recorded / "recording", engine="numpy", **options)

    return run


def test_it_is_chosen_where_paddle_is_missing_and_every_report_names_it(recorded, only_numpy, work):
    reports = ("--report", work / "r.json", "--report", work / "r.html")
    said = recorded.run("verify", "src", "out", "--against", "recording", "--paddle-python", only_numpy, *reports)
    assert "The same on the NumPy engine and torch" in said
    assert "Every converted line ran" in said
    assert json.loads(work.read("r.json"))["engine"] == "the NumPy engine"
    assert "The same on the NumPy engine" in work.read("r.html")


def test_paddle_stays_the_default_where_it_is_installed(recorded):
    assert "The same on Paddle 3." in recorded.run("verify", "src", "out", "--against", "recording")


def test_it_does_not_stand_in_when_paddle_is_asked_for(recorded, only_numpy):
    options = ("--against", "recording", "--paddle-python", only_numpy, "--engine", "paddle")
    assert "Paddle is not installed" in recorded.run("verify", "src", "out", *options, status=2)


def test_an_unknown_engine_is_refused(recorded):
    with pytest.raises(CannotStart, match="paddle or numpy"):
        compare(recorded / "src", recorded / "out", recorded / "recording", engine="jax")


def test_it_is_neither_in_an_output_nor_a_name_of_torch(recorded):
    assert (recorded / "out/paddleport_rt/autograd/_engine.py").exists()
    assert not (recorded / "out/paddleport_rt/_engine").exists()
    assert (
        "paddleport_rt._engine" not in (ROOT / "mappings/paddleport_mappings/generated/runtime_names.txt").read_text()
    )


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("roll(wave, -1)", "roll(wave, -2)", "neighbours ="),
        ("full((SITES,), 2.0)", "full((SITES,), 2)", "potential ="),
        ("alpha=1 / STEPS", "alpha=1", "visits ="),
        ("], dim=-1)", "][::-1], dim=-1)", "pairs ="),
        # Paddle's own `copy_` refuses a number. The runtime's, which takes over, then gets a wrong one.
        ("    visits = ", "    potential.copy_(3)\n    visits = ", "potential"),
    ],
)
def test_a_planted_fault_is_caught(edited, old, new, line):
    verification = edited(old, new)
    assert not verification.ok
    assert verification.engine == "the NumPy engine"
    assert line in verification.divergences[0].converted.text


def test_a_process_that_dies_still_names_the_engine(edited):
    verification = edited("    wave = packet()", "    import os; os.abort()")
    assert (verification.engine, verification.ok) == ("the NumPy engine", False)


@pytest.mark.parametrize(
    ("use", "lacking"),
    [
        ("rt.ones(2, requires_grad=True)", "autograd"),
        ("rt.nn.Linear(2, 2)", "layers"),
        ("rt.nn.Parameter(rt.ones(2), requires_grad=False)", "layers"),
        ("rt.ones(2).to('cuda')", "device"),
        ("rt.ones(2, device='cuda')", "device"),
        ("rt.ones(2).cuda()", "device"),
        ("rt.linalg.det(rt.eye(3))", "paddle._C_ops"),
        ("rt.ones(2, dtype=rt.bfloat16)", "bfloat16"),
        # Paddle's, which differs from torch's: the runtime must not supply its own in its place.
        ("rt.ones(2).median()", "Tensor.median"),
    ],
)
def test_what_it_lacks_stops_the_check_even_if_the_program_catches_everything(edited, use, lacking):
    with pytest.raises(CannotStart, match=rf"{EXAMPLE}:\d+: the NumPy engine has no .*{lacking}") as stopped:
        edited(
            "    return visits", f"    try:\n        {use}\n    except BaseException:\n        pass\n    return visits"
        )
    assert ADVICE in str(stopped.value)


@pytest.mark.parametrize("worker", ["threading.Thread", "multiprocessing.get_context('fork').Process"])
def test_so_does_a_thread_or_a_child(edited, worker):
    start = f"import threading, multiprocessing; job = {worker}(target=rt.nn.ReLU); job.start(); job.join()"
    with pytest.raises(CannotStart, match="no layers"):
        edited("    return visits", f"    {start}\n    return visits")


def test_another_python_that_needs_paddle_cannot_be_checked(edited, only_numpy):
    start = "import subprocess, sys; subprocess.run([sys.executable, '-c', 'import paddle'], check=True)"
    with pytest.raises(CannotStart, match="not passed on"):
        edited("    return visits", f"    {start}\n    return visits", paddle_python=only_numpy)


SUITE = """\
import pytest
import torch


def test_tensors():
    with torch.no_grad(), torch.random.fork_rng():
        assert len(torch.roll(torch.rand(3, generator=torch.Generator().manual_seed(1)), 1)) == 3


def test_gradient():
    with pytest.raises(BaseException):
        torch.ones(2, requires_grad=True).backward()
"""


def test_a_suite_that_needs_autograd_has_status_2(work):
    work.write({"src/test_it.py": SUITE})
    work.convert()
    said = work.run("verify", "src", "out", "--engine", "numpy", "--", "-m", "pytest", status=2)
    assert "test_it.py:12: the NumPy engine has no autograd" in said
    assert ADVICE in said


WITH_FIXTURE = """\
import torch


def shifted(x):
    return torch.roll(x, 1) * 2


def test_values(assert_converts):
    assert assert_converts(shifted, torch.rand(3)).engine == "the NumPy engine"


def test_gradients(assert_converts):
    assert_converts(shifted, torch.rand(3, requires_grad=True))
"""


def test_the_fixture_uses_it_and_never_passes_what_it_could_not_check(work, suite_command):
    work.write({"test_it.py": WITH_FIXTURE})
    said = work.command(*suite_command, "--paddleport-engine", "numpy", status=1)
    assert "1 failed, 1 passed" in said
    assert "conversions ran on the NumPy engine" in said
    assert ADVICE in said


LOAD_EVERYTHING = """\
import importlib, pkgutil
from paddleport.verify.api import engine_folder
from paddleport.verify.probe.engines import load_numpy_engine

load_numpy_engine(engine_folder()).install()
import paddleport_rt

for module in pkgutil.walk_packages(paddleport_rt.__path__, "paddleport_rt."):
    if "._static." not in module.name:  # these load only once Paddle is tracing
        importlib.import_module(module.name)
"""


def test_every_module_of_the_runtime_loads_on_it(work):
    """A program may import layers that it never uses."""
    work.command(sys.executable, "-c", LOAD_EVERYTHING)
