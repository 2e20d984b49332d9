"""Keeping the Paddle side honest: torch cannot be imported there."""

import sys


def forbid_torch():
    # Imported here, because torch's side may run in an environment without paddleport.
    from paddleport.verify.probe.engines import hide_torch

    assert "torch" not in sys.modules
    hide_torch()
