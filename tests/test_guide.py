"""Follows docs/guide.md in an empty folder.

A `console` block is commands with lines of their output, a `python` block is a file whose first line names it, and a
`diff` block is an edit. `...` stands for any text.
"""

import os
import re
import sys
from pathlib import Path

from tests.support import ROOT

NUMBER = r"-?\d[\d.,]*"


def pattern(line):
    return ".*".join(map(re.escape, line.split("...")))


def run(work, block):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, *shown in (each.splitlines() for each in re.split(r"(?m)^\$ ", block)[1:]):
        finds_something = any("PP001" in line or line.startswith("Not the same") for line in shown)
        printed = work.command("sh", "-c", command, env=environment, status=int(finds_something))
        for line in shown:
            # Values depend on the random draws.
            expected = NUMBER.join(map(pattern, re.split(NUMBER, line))) if "Diverged" in line else pattern(line)
            assert re.search(f"(?m)^{expected}$", printed), f"{command} did not print\n{line}\n\n{printed}"


def edit(work, block):
    header, *lines = block.splitlines()
    name = header.removeprefix("--- ")
    old = "\n".join(pattern(line[1:]) for line in lines if line[0] != "+")
    new = "\n".join(line[1:] for line in lines if line[0] != "-")
    text, count = re.subn(f"(?m)^{old}$", lambda _: new, work.read(name))
    assert count == 1, block
    work.write({name: text})


def save(work, block):
    header, text = block.split("\n", 1)
    work.write({header.removeprefix("# "): text})


def test_the_guide_can_be_followed(work):
    for language, block in re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs/guide.md").read_text()):
        {"console": run, "diff": edit, "python": save}[language](work, block)
    assert not (work / "port/paddleport_rt").exists()
