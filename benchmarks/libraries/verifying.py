"""Programs on today's libraries and pretrained weights: converted by one command, verified, and run without torch."""

import os
import subprocess
import sys
from pathlib import Path

from tests.support import CACHE

from .installing import python_with_libraries

SOURCE, WORK = Path(__file__).with_name("programs"), CACHE / "library programs"
OUTPUT = WORK / "converted"
RUNS = {path.stem: [path.name] for path in sorted(SOURCE.glob("*.py"))}
RUNS["generate_smollm2"] = ["generate.py", "HuggingFaceTB/SmolLM2-135M-Instruct"]


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def python_with_only_paddle():
    folder = WORK / "environment"
    if not folder.exists():
        run(sys.executable, "-m", "venv", folder, check=True)
    run(folder / "bin/pip", "install", "paddlepaddle==3.3.1", "-r", OUTPUT / "requirements.txt", check=True)
    assert run(folder / "bin/python", "-c", "import torch").returncode, "the output's requirements installed torch"
    return folder / "bin/python"


def report(names):
    paddleport = python_with_libraries(), "-m", "paddleport"
    print(run(*paddleport, "convert", SOURCE, "-o", OUTPUT, "--with", "auto", "--force").stdout, flush=True)
    options = "--paddle-python", python_with_only_paddle(), "--timeout", 3600
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    for name in names or RUNS:
        verified = run(*paddleport, "verify", SOURCE, OUTPUT, *options, "--", *RUNS[name], env=variables)
        print(f"{name}: {'FAILS' if verified.returncode else 'verifies'}", flush=True)
        print(verified.stdout + verified.stderr * bool(verified.returncode), flush=True)
