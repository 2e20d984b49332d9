"""Export converted models, reload them in plain Paddle and in Paddle Inference, and compare with eager on new inputs.

python -m benchmarks.export [PATTERN...]
python -m benchmarks.export --operations batch|all [PATTERN...]    the lines of operations.txt, with these sizes open
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from ..support import installed, variables_with
from ..timm_models.programs import MODELS as TIMM_MODELS
from ..two_sides import MATCH, Verdict, report
from . import operations

LIBRARIES = {"timm": "timm==1.0.32", "vit_pytorch": "vit-pytorch==1.26.14"}


def python(*arguments, path=()):
    command = [sys.executable, "-W", "ignore", "-m", *map(str, arguments)]
    done = subprocess.run(
        command, env=variables_with(path), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    # Converting exits with 1 when it leaves marks.
    assert done.returncode == 0 or (arguments[0], done.returncode) == ("paddleport", 1), done.stdout[-3000:]


def judge(source, patterns=(), libraries=()):
    """A verdict for each entry of `MODELS` in the folder's models.py."""
    with tempfile.TemporaryDirectory() as work:
        converted, saved = Path(work, "converted"), Path(work, "saved")
        saved.mkdir()
        options = [f"--with={name}" for name in libraries]
        packages = [installed(LIBRARIES[name]) for name in libraries]
        python("paddleport", "convert", source, "-o", converted, "--runtime=installed", *options, path=packages)
        python(f"{__package__}.steps", "export", saved, *patterns, path=[converted])
        python(f"{__package__}.steps", "reload", saved)
        problems = {folder.name: folder / "problem" for folder in sorted(saved.iterdir())}
        return {
            name: Verdict(*file.read_text().split("\n", 1)) if file.exists() else Verdict(MATCH)
            for name, file in problems.items()
        }


def judge_operations(all_open, patterns=()):
    with tempfile.TemporaryDirectory() as source:
        Path(source, "models.py").write_text(operations.program(all_open))
        return judge(source, patterns)


def judge_timm(patterns):
    text = "import timm\n\nMODELS = {}\n"
    for name, side, options in TIMM_MODELS:
        build = f"lambda: timm.create_model({name!r}, num_classes=10, {options})"
        text += f"MODELS[{name!r}] = {build}, (None, 3, {side}, {side})\n"
    with tempfile.TemporaryDirectory() as source:
        Path(source, "models.py").write_text(text)
        return judge(source, patterns, ["timm"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--operations", choices=("batch", "all"))
    parser.add_argument("--timm", action="store_true", help="one model from each of timm's architecture modules")
    parser.add_argument("patterns", nargs="*")
    given = parser.parse_args()
    if given.timm:
        verdicts = judge_timm(given.patterns)
    elif given.operations:
        verdicts = judge_operations(given.operations == "all", given.patterns)
    else:
        verdicts = judge(Path(__file__).with_name("programs"), given.patterns, LIBRARIES)
    sys.exit(not report(verdicts))
