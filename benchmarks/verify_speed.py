"""Verifying against the two plain runs together: `python -m benchmarks.verify_speed`."""

import sys
import tempfile

import paddleport
from tests.support import ROOT

from .support import cost

PROGRAMS = ["examples/cnn.py", "examples/transformer.py", "tests/verify/programs/simulate.py"]
PROGRAMS += [f"benchmarks/verify_programs/{name}.py" for name in ("resnet", "gpt", "tiny_steps")]


def main():
    for program in (ROOT / name for name in PROGRAMS):
        with tempfile.TemporaryDirectory() as output:
            paddleport.convert(program.parent, output, runtime="installed")
            plain = sum(cost(sys.executable, program.name, cwd=folder).seconds for folder in (program.parent, output))
            verifying = cost(sys.executable, "-m", "paddleport", "verify", program.parent, output, "--", program.name)
        print(f"{program.name}: {verifying.seconds / plain:.2f}x the plain runs, {verifying.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
