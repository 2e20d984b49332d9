"""Run small programs that use a pinned torch library, on torch and converted, and judge each.

A program is torch source that hands values to `keep(label, value)`. After it calls `share_draws()`, Paddle's side
is given torch's random numbers. `checkpoint` is a path where torch's side may leave a file for Paddle's.
"""

import hashlib
import pickle
import subprocess
import sys
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from tests.support import CACHE, ROOT

from ..support import installed, variables_with

RECORDER = Path(__file__).with_name("side.py").read_bytes()
MATCH, LOUD, WRONG = "match", "stopped loudly", "silently wrong"
# Left out of the count: there is no answer to compare with.
BROKEN = "fails on torch"


class Verdict(NamedTuple):
    outcome: str
    detail: str = ""


class Library:
    """`needs` are installed beside it. `along` names those of their packages that use torch, and are converted too."""

    def __init__(self, requirement, *, needs=(), along=(), reference_python=sys.executable):
        self.name = requirement.partition("==")[0].replace("-", "_")
        self.along = along
        self.original = installed(requirement)
        self.needs = list(map(installed, needs))
        self.reference_python = reference_python
        self.answers = CACHE / "answers" / requirement
        self.work = ROOT / ".cache" / "converted" / requirement

    def paddleport(self, *arguments):
        """The status of a command that finds the original library on its path."""
        return self._python(sys.executable, "paddleport", *arguments, path=[self.original])

    def convert(self, source, output):
        packages = [part for name in (self.name, *self.along) for part in ("--with", name)]
        status = self.paddleport("convert", source, "-o", output, *packages, "--runtime", "installed", "--force")
        assert status in (0, 1)

    def _python(self, python, *arguments, path):
        variables = variables_with([*path, *self.needs]) | {"TQDM_DISABLE": "1", "TRANSFORMERS_VERBOSITY": "error"}
        command = [python, "-W", "ignore", "-m", *map(str, arguments)]
        return subprocess.run(command, env=variables, stdout=subprocess.DEVNULL).returncode

    def _run(self, python, framework, package_folder, scripts, answers):
        jobs = [part for name in scripts for part in (scripts[name], answers[name])]
        if jobs and self._python(python, f"{__name__}.side", framework, self.name, *jobs, path=[package_folder]):
            sys.exit(f"{self.name} cannot be imported on {framework}")

    def judge(self, programs, compare):
        """A verdict for each named program; `compare(expected, actual)` describes a difference or gives None."""
        source, output = self.work / "programs", self.work / "output"
        for folder in (source, self.answers):
            folder.mkdir(parents=True, exist_ok=True)
        files = {name: f"run_{name.replace('.', '_')}.py" for name in programs}
        answers = {
            name: self.answers / hashlib.sha1(RECORDER + text.encode()).hexdigest() for name, text in programs.items()
        }
        for name, text in programs.items():
            (source / files[name]).write_text(text, encoding="utf-8")
        unanswered = {name: source / files[name] for name in programs if not answers[name].exists()}
        self._run(self.reference_python, "torch", self.original, unanswered, answers)

        self.convert(source, output)
        expected = {name: pickle.loads(answers[name].read_bytes()) for name in programs}
        runnable = {name: output / files[name] for name in programs if not expected[name]["error"]}
        self._run(sys.executable, "paddle", output, runnable, answers)

        verdicts = {}
        for name in programs:
            if name not in runnable:
                verdicts[name] = Verdict(BROKEN, expected[name]["error"])
                continue
            actual = pickle.loads(runnable[name].with_suffix(".outcome").read_bytes())
            # What was computed before a stop must be right too.
            reached = {label: expected[name]["values"].get(label) for label in actual["values"]}
            if problem := compare(reached if actual["error"] else expected[name]["values"], actual["values"]):
                verdicts[name] = Verdict(WRONG, problem)
            else:
                verdicts[name] = Verdict(LOUD, actual["error"]) if actual["error"] else Verdict(MATCH)
        return verdicts

    def judge_settling_rounding(self, programs, programs_in_float64, compare, compare_roughly):
        """A difference counts as rounding only if it is small and the same program matches in float64."""
        doubts = {}

        def compare_and_note(expected, actual):
            problem = compare(expected, actual)
            doubts[problem] = problem and not compare_roughly(expected, actual)
            return problem

        verdicts = self.judge(programs, compare_and_note)
        doubtful = [name for name, (outcome, detail) in verdicts.items() if outcome == WRONG and doubts[detail]]
        again = doubtful and self.judge({f"{name}_float64": programs_in_float64[name] for name in doubtful}, compare)
        for name in doubtful:
            outcome, detail = again[f"{name}_float64"]
            settled = Verdict(MATCH, f"in float64; in float32 {verdicts[name].detail}")
            unsettled = Verdict(WRONG, f"{verdicts[name].detail}\nin float64, {outcome}: {detail}")
            verdicts[name] = settled if outcome == MATCH else unsettled
        return verdicts


def chosen(names, patterns):
    return [name for name in names if not patterns or any(fnmatch(name, pattern) for pattern in patterns)]


def report(verdicts):
    """Print the verdicts, and say whether at least 95% match and none is silently wrong."""
    for name, (outcome, detail) in sorted(verdicts.items(), key=lambda item: item[1].outcome):
        if detail:
            print(f"{name}: {outcome}: {detail.splitlines()[-1] if outcome == BROKEN else detail}")
    counts = Counter(verdict.outcome for verdict in verdicts.values())
    total = len(verdicts) - counts[BROKEN]
    settled = sum(outcome == MATCH and bool(detail) for outcome, detail in verdicts.values())
    print(f"{counts[MATCH]} of {total} match ({settled} settled in float64);", end=" ")
    print(f"{counts[LOUD]} {LOUD}; {counts[WRONG]} {WRONG}; {counts[BROKEN]} more fail on torch itself")
    return counts[MATCH] >= 0.95 * total and not counts[WRONG]
