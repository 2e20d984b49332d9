import subprocess
import sys

import pytest

from tests.support.parity import ROOT


@pytest.mark.parametrize("shard", ["1/2", "2/2"])
def test_a_slice_of_every_operation_matches_torch(shard):
    command = [sys.executable, "-m", "tests.opinfo", "--slice", "--shard", shard, "-v"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr[-2000:]
