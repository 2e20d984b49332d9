import contextlib
import os
import pty
import subprocess
import sys

from paddleport.cli.findings import by_cause
from paddleport.results import Finding


def test_findings_with_one_cause_are_counted_and_the_commonest_comes_first():
    graphs = [Finding(f"m{n}.py", n, 1, "PP001", f"torch.fx.{'Graph' if n else 'Node'}: no graphs") for n in range(9)]
    other = Finding("a.ipynb", 2, 5, "PP001", "timm: runs on torch", cell=3)
    assert list(by_cause([other, *graphs])) == [
        "m0.py:0:1: PP001 torch.fx.Node: no graphs",
        "  8 more with this cause: m1.py:1, m2.py:2, m3.py:3, m4.py:4, m5.py:5, m6.py:6 and 2 more",
        "  They also name torch.fx.Graph",
        "a.ipynb:cell 3:2:5: PP001 timm: runs on torch",
    ]


def test_a_terminal_sees_which_side_runs_and_the_line_is_erased(work):
    work.write({"src/a.py": "import torch\n\nx = torch.ones(2) + 1\n"})
    work.convert()
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "paddleport", "verify", "src", "out", "--engine", "numpy", "--", "a.py"]
    subprocess.run(command, cwd=work.root, stderr=theirs, check=True)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):  # how a closed terminal ends
        while piece := os.read(ours, 10_000):
            shown += piece
    assert b"Running the original: 0 s" in shown
    assert b"Running the conversion and comparing: 0 s" in shown
    assert not shown.split(b"\r")[-2].strip()
