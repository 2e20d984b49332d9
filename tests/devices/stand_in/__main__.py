"""Run a command on the stand-in: `python -m tests.devices.stand_in gpu python train.py`."""

import os
import sys

from . import MODES, environment

if len(sys.argv) < 3 or sys.argv[1] not in MODES:
    sys.exit(__doc__)
os.execvpe(sys.argv[2], sys.argv[2:], environment(sys.argv[1]))
