import subprocess
import sys

from tests.support import ROOT


def test_invalid_calls_raise_torchs_error():
    run = subprocess.run([sys.executable, "-m", "tests.opinfo.invalid"], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr[-2000:]
