import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.parametrize("options", ["--slice --shard 1/2", "--slice --shard 2/2", "--second"])
def test_a_slice_of_every_operation_matches_torch(options):
    command = [sys.executable, "-m", "tests.opinfo", *options.split(), "-v"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr[-2000:]


def test_a_slice_of_every_operation_and_layer_has_torchs_strides():
    command = [sys.executable, "-m", "tests.opinfo.strides", "--slice", "-v"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr[-2000:]
