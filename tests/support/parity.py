"""Run a torch program, and its conversion on Paddle, and compare the `result` that each leaves.

A comment in the program can change the comparison: `# parity: shapes` ignores values, and `# parity: tol=1e-3`
sets the relative tolerance. To try programs by hand: `python -m tests.support.parity [gpu|npu] FILE...`.
"""

import functools
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from tests.devices import stand_in

from . import ROOT
from .converting import convert_text
from .values import difference


class ProgramFailed(AssertionError):
    pass


@functools.cache
def _server(framework):
    """A mode of the stand-in accelerator, such as "gpu", stands for Paddle with that device."""
    variables = stand_in.environment(framework) if framework in stand_in.MODES else os.environ
    return subprocess.Popen(
        [sys.executable, "-m", "tests.support.server", "torch" if framework == "torch" else "paddle"],
        cwd=ROOT,
        env={**variables, "OMP_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def run_script(framework, script):
    """The frozen `result` of a script on "torch", or on "paddle" where torch cannot be imported."""
    server = _server(framework)
    print(script, file=server.stdin, flush=True)
    status = server.stdout.readline().strip()
    outcome = Path(script).with_suffix(".outcome")
    if not outcome.exists():
        raise ProgramFailed(f"on {framework} the process died or timed out (status {status})")
    kind, value = pickle.loads(outcome.read_bytes())
    outcome.unlink()
    if kind == "error":
        raise ProgramFailed(f"on {framework}:\n{value}")
    return value


def run_text(framework, text):
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "program.py")
        script.write_text(textwrap.dedent(text), encoding="utf-8")
        return run_script(framework, script)


def run_converted(source, on="paddle"):
    """The result on Paddle of a torch program; raises ProgramFailed with the traceback if it stops."""
    return run_text(on, convert_text(textwrap.dedent(source)))


def _assert_results_agree(expected, actual, text):
    tolerance = float(found[1]) if (found := re.search(r"# parity: tol=(\S+)", text)) else None
    problem = difference(expected, actual, tolerance=tolerance, shapes_only="# parity: shapes" in text)
    assert problem is None, problem


def assert_same(source, on="paddle"):
    _assert_results_agree(run_text("torch", source), run_converted(source, on), source)


def assert_case_matches(case, on="paddle"):
    """A case is one file, or a folder that holds case.py."""
    if case.is_file():
        return assert_same(case.read_bytes().decode("utf-8-sig"), on)
    from paddleport import convert

    with tempfile.TemporaryDirectory() as folder:
        source, output = shutil.copytree(case, Path(folder, "source")), Path(folder, "output")
        convert(source, output, runtime="installed", jobs=1)
        results = run_script("torch", source / "case.py"), run_script(on, output / "case.py")
        return _assert_results_agree(*results, (case / "case.py").read_text(encoding="utf-8"))


if __name__ == "__main__":
    on = sys.argv.pop(1) if sys.argv[1] in stand_in.MODES else "paddle"
    for name in sys.argv[1:]:
        try:
            assert_case_matches(Path(name), on)
            print("match", name)
        except AssertionError as error:
            print("FAIL ", name, error)
