import re
import subprocess
import sys
from pathlib import Path

import pytest

import paddleport
from paddleport.helper_library import library
from paddleport.helpers import helpers_text
from paddleport.verify import verify
from paddleport_mappings.native import RULES
from paddleport_mappings.signatures import overloads
from tests.support import ROOT


@pytest.mark.parametrize("names", ["torch.Tensor.*", "torch.[!T]*"])
def test_drawn_calls_give_torchs_answer(names):
    run = subprocess.run(
        [sys.executable, "-m", "tests.native", "--count", "25", names], cwd=ROOT, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr[-2000:]


@pytest.mark.parametrize(
    "program", sorted(Path(__file__).with_name("programs").glob("*.py")), ids=lambda path: path.stem
)
def test_a_program_verifies_with_no_run_and_no_runtime(work, program):
    work.write({f"src/{program.name}": program.read_text()})
    report = paddleport.convert(work / "src", work / "out", native=True)
    assert not report.outcomes["runtime"]
    verification = verify(work / "src", work / "out", [program.name])
    assert verification.ok, verification.divergences


def test_each_rule_names_what_exists():
    for name, rules in RULES.items():
        for rule in rules:
            assert set(re.findall(r"helpers\.(\w+)", rule.write)) <= library().keys(), name
            assert overloads(name) or not re.search(r"^=|\)$", rule.write), f"run scripts/index_torch.py for {name}"


def test_each_helper_comes_with_all_that_it_needs(work):
    work.write({f"alone/{number}.py": helpers_text([name]) for number, name in enumerate(library())})
    work.command(sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "alone")


def test_no_helper_hides_a_builtin_that_another_calls():
    for name, helper in library().items():
        assert not helper.needs & {"max", "min", "sum"}, name
