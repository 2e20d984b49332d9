"""Running programs that start process groups, each in a network namespace that has only loopback."""

import functools
import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support import ROOT
from tests.support.converting import convert_text


@functools.cache
def _isolation():
    for flags in ("-n", "-rn") if shutil.which("unshare") else ():
        prefix = ["unshare", flags, sys.executable, ROOT / "tests/distributed/loopback.py"]
        if subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
            return prefix
    return None


def prepare(program, folder, framework):
    """The program in a folder of its own; for Paddle it is converted, and torch cannot be imported beside it."""
    (folder := folder / framework).mkdir()
    text = program.read_text()
    (folder / program.name).write_text(convert_text(text) if framework == "paddle" else text)
    if framework == "paddle":
        (folder / "torch.py").write_text("raise ModuleNotFoundError('torch', name='torch')\n")
    return folder


def run_isolated(folder, *arguments, variables=os.environ):
    if _isolation() is None:
        pytest.skip("process groups open ports, and `unshare -n` cannot make a loopback-only network here")
    path = os.pathsep.join(filter(None, [str(ROOT), str(ROOT / "runtime"), variables.get("PYTHONPATH")]))
    with subprocess.Popen(
        [*_isolation(), sys.executable, "-W", "ignore", *arguments],
        cwd=folder,
        env={**variables, "OMP_NUM_THREADS": "1", "PYTHONPATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate(timeout=180)[0]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            output = process.communicate()[0]
    assert process.returncode == 0, output[-4000:]
