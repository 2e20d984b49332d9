"""Do real packages give torch's numbers? `python -m benchmarks.real_packages [--verify] [PATTERN...]`

vit-pytorch, x-transformers, nflows and torch-optimizer are converted unedited. Compared are a model's initial weights,
its outputs, every gradient, and its weights after three optimizer steps, with dropout on and the same random numbers.
With `--verify`, the `paddleport verify` command judges an unseeded training script for each model instead.
A pattern chooses programs by name, as `vit.simple_*`, `x.*`, `nflows.glow` or `optim.*` do. Further packages,
such as transformers and torchdiffeq, run only when asked for: `other.*`.
"""

import argparse
import sys

from ..two_sides import report
from .packages import judge
from .verifying import report_alarms

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verify", action="store_true")
    parser.add_argument("patterns", nargs="*", default=["vit.*", "x.*", "nflows.*", "optim.*"])
    options = parser.parse_args()
    sys.exit(not (report_alarms(options.patterns) if options.verify else report(judge(options.patterns))))
