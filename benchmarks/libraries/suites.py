"""Libraries' own test suites, unedited: a seeded sample of the tests that pass on torch, run converted."""

import collections
import json
import os
import subprocess
from typing import NamedTuple

from benchmarks.support import variables_with
from tests.support import CACHE, ROOT

from .installing import python_with_libraries, source_of


class Suite(NamedTuple):
    requirement: str
    tests: str = "tests"
    imports_from: str = "."
    options: str = ""


# The other files of accelerate's suite start launchers, or need a GPU or the model hub.
_IN_PROCESS = "data_loader dataclasses hooks memory_utils modeling_utils offload optimizer state_checkpointing"
SUITES = {
    suite.requirement.partition("=")[0]: suite
    for suite in (
        Suite("accelerate==1.16.0", " ".join(f"tests/test_{name}.py" for name in _IN_PROCESS.split()), "src"),
        Suite("entmax==1.0", "entmax"),
        Suite("gpytorch==1.15.2", "test"),
        Suite("linear_operator==0.6.2", "test"),
        Suite("nflows==0.14"),
        Suite("normflows==1.7.3", "normflows"),
        Suite("opacus==1.6.0", "opacus/tests"),
        Suite("pytorch_optimizer==4.1.2"),
        Suite("roma==1.8.0", "test", options="--confcutdir=test"),
        Suite("skorch==1.4.0", "skorch/tests"),
        Suite("tensorly==0.10.0", "tensorly"),
        Suite("torch-optimizer==0.3.0"),
        Suite("torchsde==0.2.6"),
        Suite("zuko==1.6.0"),
    )
}
NOT_COLLECTED = "not collected", ""


def run_side(side, suite, folder, answers, tests):
    variables = variables_with([folder / suite.imports_from, folder])
    variables |= {"SUITE_SIDE": side, "SUITE_ANSWERS": str(answers), "HF_HUB_OFFLINE": "1", "MPLBACKEND": "agg"}
    variables |= {"TENSORLY_BACKEND": "pytorch"}
    options = "-q -p sampling -p no:cacheprovider -o addopts= --continue-on-collection-errors --tb=short"
    options += " --rootdir=."  # else a suite with no pytest settings names its tests from this checkout
    # This checkout's own `tests` must not hide the suite's.
    path = [
        os.path.dirname(__file__) if each == str(ROOT) else each for each in variables["PYTHONPATH"].split(os.pathsep)
    ]
    variables["PYTHONPATH"] = os.pathsep.join(path)
    with open(answers / f"{side}.log", "w") as log:
        command = [python_with_libraries(), "-m", "pytest", *options.split(), *suite.options.split(), *tests]
        subprocess.run(command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


def outcomes_of(name, only_failed=False):
    """The outcome of each chosen test on Paddle. torch's side is kept between runs."""
    suite, work = SUITES[name], CACHE / "suites" / name
    source, output = source_of(suite.requirement), work / "converted"
    work.mkdir(parents=True, exist_ok=True)
    if not (work / "torch.json").exists():
        run_side("torch", suite, source, work, suite.tests.split())
    chosen = json.loads((work / "torch.json").read_text())["chosen"]
    before = json.loads((work / "outcomes.json").read_text()) if only_failed else {}
    wanted = [each for each in chosen if before.get(each, NOT_COLLECTED)[0] != "passed"]
    (work / "wanted.json").write_text(json.dumps(wanted))
    (work / "paddle.json").write_text("{}")
    if wanted:
        options = ["--with", "auto", "--runtime", "installed", "--force", "--jobs", "1"]
        command = [python_with_libraries(), "-m", "paddleport", "convert", source, "-o", output, *options]
        run = subprocess.run(command, env=variables_with([]), capture_output=True, text=True)
        assert run.returncode < 2, run.stderr
        run_side("paddle", suite, output, work, sorted({each.partition("::")[0] for each in wanted}))
    outcomes = before | dict.fromkeys(wanted, NOT_COLLECTED) | json.loads((work / "paddle.json").read_text())
    (work / "outcomes.json").write_text(json.dumps(outcomes, indent=1))
    return outcomes


def report(names, only_failed):
    total = collections.Counter()
    for name in names or SUITES:
        outcomes = outcomes_of(name, only_failed)
        total += (counts := collections.Counter(outcome for outcome, _ in outcomes.values()))
        print(f"{name}: {counts.pop('passed', 0)} of {len(outcomes)} pass", dict(counts) or "", flush=True)
        reasons = collections.Counter(details.partition("\n")[0][:160] for _, details in outcomes.values() if details)
        for reason, count in reasons.most_common():
            print(f"    {count:3} {reason}", flush=True)
    print(f"In all: {total['passed']} of {total.total()} pass. Tracebacks are in {CACHE}/suites/*/outcomes.json")
