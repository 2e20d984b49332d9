"""Each script in commands/ exits 0 unless the fault that its comment describes is back."""

import os
import sys
from pathlib import Path

import pytest

SCRIPTS = sorted(Path(__file__).with_name("commands").glob("*.sh"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_command(script, work):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    work.command("bash", script, env=os.environ | {"PATH": path, "TMPDIR": str(work.root)})
