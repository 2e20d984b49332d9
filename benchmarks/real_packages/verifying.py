"""Run `paddleport verify` on ordinary training scripts. It should find each to be the same, and so raise no alarm."""

import json
import shutil
from collections import Counter

from ..two_sides import chosen
from .packages import PACKAGES
from .programs import unseeded

SAME, MARKED, ALARM = "verified", "stopped at a mark", "raised an alarm"


def _verify_package(library, scripts):
    # The package is part of the project, so that each of its statements is watched.
    source, output, report = (library.work / "verify" / part for part in ("source", "output", "report.json"))
    shutil.copytree(library.original / library.name, source / library.name, dirs_exist_ok=True)
    files = {name: f"train_{name.replace('.', '_')}.py" for name in scripts}
    for name, text in scripts.items():
        (source / files[name]).write_text(text, encoding="utf-8")
    library.convert(source, output)
    for name in scripts:
        report.unlink(missing_ok=True)
        options = "--torch-python", library.reference_python, "--report", report
        status = library.paddleport("verify", source, output, *options, "--", files[name])
        yield name, status, json.loads(report.read_bytes()) if report.exists() else {}


def _verify(patterns):
    for library, _, definitions in PACKAGES:
        if names := chosen(definitions, patterns):
            yield from _verify_package(library(), {name: unseeded(definitions[name]) for name in names})


def report_alarms(patterns):
    """Print each model's result, and say whether there was no alarm. Stopping at a mark is no alarm: it is true."""
    counts = Counter()
    for name, status, report in _verify(patterns):
        divergences = report.get("divergences", [])
        is_marked = any(each["kind"] == "crash" and "UnsupportedError" in each["text"] for each in divergences)
        outcome = SAME if status == 0 else MARKED if is_marked else ALARM
        counts[outcome] += 1
        print(f"{name}: {outcome}: status {status}, compared {report.get('compared')}", flush=True)
        for each in divergences:
            place = each["converted"] or each["original"] or {}
            print(f"    {place.get('path')}:{place.get('line')}, step {each['step']}: {each['text']}")
    print(f"{counts[SAME]} of {counts.total()} {SAME}; {counts[MARKED]} {MARKED}; {counts[ALARM]} {ALARM}")
    return counts[SAME] > 0 and not counts[ALARM]
