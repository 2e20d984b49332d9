"""Running the conversion against a recording, and putting the verdict together."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import CannotStart
from .exemptions import Exemptions
from .outcome import Divergence, Traces, Verification
from .placing import Placer
from .probe.engines import NUMPY_ENGINE
from .probe.findings import Verdict
from .probe.loading import ProjectFiles
from .probe.recording import END, Reader
from .probe.workers import IN_WORKER
from .processes import Ended, run_side
from .recordings import how_it_ended
from .sandbox import Sandbox, scratch_folder
from .saved_files import compare_file
from .starting_files import replacements

Facts = dict[str, Any]
_FROM_RESULT = ("compared", "steps", "largest_error", "losses", "layer_errors", "unlisted")


class Comparison:
    def __init__(self, reader: Reader, placer: Placer, exemptions: Exemptions, keep_going: bool) -> None:
        self._reader, self._placer, self._exemptions, self._keep_going = reader, placer, exemptions, keep_going
        self._summary: Facts = reader.read(END)[0]

    def run(self, python: str, task: Facts, timeout: float) -> Verification:
        summary, project, output = self._summary, self._placer.project, self._placer.output
        task = task | {"side": "paddle", "command": summary["command"], "keep_going": self._keep_going}
        task["plan"] = {file: self._placer.alignment(file).plan for file in summary["files"]}
        task["native"] = project.traits is not None
        task["exempt"] = self._exemptions.converted
        replaced = replacements(project, output, summary.get("written", ()))
        with scratch_folder([project.root, output]) as scratch:
            sandbox = Sandbox([project.root, output], scratch, replaced)
            ended = run_side(python, task, output, sandbox, timeout)
            self._check_engine_sufficed(ended)
            roots, written = sandbox.names_of(output), sandbox.written()
            found = Verification(summary["engine"], ended.engine or "Paddle")
            found.divergences = self._placed([*ended.journal["divergence"], *self._failures(ended, roots, timeout)])
            found.exempted = self._placed(ended.journal["exempted"], every=True)
            if ended.result:
                self._complete(found, ended.result, ended.journal["ran"])
                self._compare_files(found, written, roots, ended.result["excused"])
            folder = sandbox.keep(written, "paddle")
        found.traces = Traces({"Paddle": str(folder)} if folder else {}, ended.written_outside)
        found.from_source = sorted(
            path.relative_to(output).as_posix() for path, other in replaced.items() if other and other.name != ".git"
        )
        return found

    def _check_engine_sufficed(self, ended: Ended) -> None:
        output = self._placer.output
        for lacking in ended.journal["lacking"]:
            text, line = lacking["text"], lacking["line"]
            raise CannotStart(f"could not check {f'{output / line[0]}:{line[1]}' if line else output}: {text}")
        if ended.engine == NUMPY_ENGINE and "No module named 'paddle'" in ended.output:
            advice = "the NumPy engine is not passed on to the Pythons that it starts; install paddleport[paddle]"
            raise CannotStart(f"could not check {output}: {advice}")

    def _failures(self, ended: Ended, roots: list[str], timeout: float) -> Iterator[Facts]:
        """Where the conversion stopped, and the tests that ended in another way."""
        if (result := ended.result) is None:
            yield _crash_or_timeout(ended, roots, timeout)
            return
        for test, expected in (self._summary["tests"] or {}).items():
            if (actual := result["tests"].get(test, "did not run")) != expected and not result["failed"]:
                crash = result["crashes"].get(test, {"kind": "test", "text": ""})
                text = f"{actual} on Paddle and {expected} on torch. {crash['text']}".strip()
                yield crash | {"text": text, "test": test}
        if result["failed"]:
            test, crash = list(result["crashes"].items())[-1]
            yield crash | {"test": test}

    def _placed(self, noted: list[Facts], every: bool = False) -> list[Divergence]:
        """The first of each test, or with `keep_going` the first at each line."""
        found: dict[Any, Divergence] = {}
        for facts in noted:
            test = facts.get("test", "").partition(IN_WORKER)[0]
            if every or self._keep_going or test not in found:
                divergence = self._placer.place(facts | {"test": test or None})
                place = divergence.converted and (divergence.converted.path, divergence.converted.line)
                key = (None if every else test, place or divergence.text) if every or self._keep_going else test
                found.setdefault(key, divergence)
        return list(found.values())

    def _complete(self, found: Verification, result: Facts, ran_in_workers: list[Any]) -> None:
        summary = self._summary
        for name in _FROM_RESULT:
            setattr(found, name, result[name])
        found.stopped = summary["stopped"] and summary["stopped"][1]
        times = {side: each for side, run in (("torch", summary), ("Paddle", result)) if (each := run.get("step_time"))}
        found.seconds_per_step = {side: seconds for side, (seconds, _) in times.items()}
        found.times_are_bounds = any(is_bound for _, is_bound in times.values())
        failed = {divergence.test for divergence in found.divergences}
        found.tests = {
            test: "differs" if test in failed else f"{how} on both" for test, how in (summary["tests"] or {}).items()
        }
        if not found.divergences:
            found.never_ran = self._placer.never_ran([*result["ran"], *ran_in_workers], set(summary["files"]))

    def _compare_files(self, found: Verification, written: dict[str, Path], roots: list[str], excused: Any) -> None:
        """After a divergence a file may differ because of it, or because the run was ended there."""
        if found.divergences or self._reader.format == 1:
            return
        is_native = self._placer.project.traits is not None
        for path in sorted({*written, *self._summary["written"]}):
            is_compared, problem = (False, None)
            if path in written:
                is_compared, problem = compare_file(self._reader, path, written[path], roots, excused, is_native)
            if not is_compared:
                found.files_not_compared.append(path)
                continue
            found.compared["saved files"] = found.compared.get("saved files", 0) + 1
            if problem and self._exemptions.has_file(path):
                found.exempted.append(Divergence("file", f"in {path}, {problem}", reason=Verdict.EXEMPT.value))
            elif problem and (self._keep_going or not found.divergences):
                found.divergences.append(Divergence("file", f"in the saved file {path}, {problem}"))


def _crash_or_timeout(ended: Ended, roots: list[str], timeout: float) -> Facts:
    files, frames = ProjectFiles(*roots), re.findall(r'File "(.*)", line (\d+)', ended.stack)
    lines = [(relative, int(line)) for path, line in frames if (relative := files.relative(path))]
    if not lines and not ended.timed_out:
        advice = "install paddleport[paddle], or name its Python with --paddle-python"
        missing = "No module named 'paddle'" in ended.output
        raise CannotStart(
            f"Paddle is not installed; {advice}"
            if missing
            else f"{ended.engine or 'Paddle'} did not start\n{ended.output}"
        )
    kind = "timeout" if ended.timed_out else "crash"
    return {"kind": kind, "text": how_it_ended(ended, timeout), "line": next(iter(lines), None)}
