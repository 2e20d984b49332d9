"""Native output of real projects: `python -m benchmarks.native_projects [--no-run] [--set NAME] [PATTERN...]`

Each is converted with a run of its training script, or with `--no-run` without one. The output is then verified with
another batch size, length and seed.
"""

import argparse
import os
import re
import shutil
import statistics
import sys
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path

import paddleport
from paddleport.verify import verify
from tests.support import CACHE

from ..support import installed
from .projects import SETS
from .share import measure


def prepare(name, project, folder):
    """The project's source folder. What it needs goes on this process's path."""
    shutil.rmtree(folder, ignore_errors=True)
    (source := folder / "src").mkdir(parents=True)
    for package in (installed(project.requirement) / each for each in project.packages):
        (shutil.copytree if package.is_dir() else shutil.copy)(package, source / package.name)
    shutil.copy(Path(__file__).with_name("programs") / f"{name}.py", source)
    os.environ["PYTHONPATH"] = os.pathsep.join(str(installed(each)) for each in project.needs)
    return source


def other_arguments(script):
    default = dict(re.findall(r'"--(batch-size|length)", type=int, default=(\d+)', script.read_text()))
    return [
        "--batch-size",
        str(int(default["batch-size"]) + 1),
        "--length",
        str(2 * int(default["length"])),
        "--seed",
        "1",
    ]


def judge(name, project, with_run, verbose):
    folder = CACHE / "native" / f"{name}{'' if with_run else '-no-run'}"
    source, output, script = prepare(name, project, folder), folder / "out", f"{name}.py"
    report = paddleport.convert(source, output, native=True, run=[script] * with_run)
    again = verify(source, output, [script, *other_arguments(source / script)])
    for kept in again.traces.folders.values():
        shutil.rmtree(kept)
    found = [*(report.verification.divergences if with_run else ()), *again.divergences]
    verdict = "matches" if again.ok and not found else "stops" if found and found[0].kind == "crash" else "differs"
    counts = measure(output)
    names = counts["paddle"] + counts["ours"]
    share = counts["paddle"] / names
    print(f"{name}: {verdict}; {share:.0%} of {names} names; {counts['carried']} lines carried")
    for each in found[:1]:
        print(f"    {each.converted and f'{each.converted.path}:{each.converted.line}'}: {each.text}")
    for note in report.notes * verbose:
        print(f"    {note}")
    for file in report.files * verbose:
        for line, torch_name, why in file.fallbacks:
            print(f"    {file.path}:{line}: {torch_name}: {why}")
            print(f"        {(source / file.path).read_text().splitlines()[line - 1].strip()}")
    return verdict, counts, (output / "paddleport_rt").exists()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-run", action="store_true")
    parser.add_argument("--set", choices=SETS, default="main", help="the rules were not tuned on those held out")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the lines that need the runtime")
    parser.add_argument("patterns", nargs="*", default=["*"])
    options = parser.parse_args()
    projects = SETS[options.set].items()
    chosen = [each for each in projects if any(fnmatch(each[0], pattern) for pattern in options.patterns)]
    verdicts, counts, has_runtime = zip(*(judge(*each, not options.no_run, options.verbose) for each in chosen))
    total = sum(counts, Counter())
    print(", ".join(f"{count} {verdict}" for verdict, count in Counter(verdicts).items()), end="; ")
    print(f"{total['paddle'] / (total['paddle'] + total['ours']):.1%} of names are Paddle's;", end=" ")
    print(f"{has_runtime.count(False)} carry no runtime; the median carries", end=" ")
    print(f"{statistics.median(each['carried'] for each in counts):.0f} lines")
    return "differs" in verdicts


if __name__ == "__main__":
    sys.exit(main())
