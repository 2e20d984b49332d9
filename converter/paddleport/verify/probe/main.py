"""One side's run: reads its task, runs the program under an observer, and writes what came of it."""

from __future__ import annotations

import builtins
import contextlib
import faulthandler
import functools
import gc
import io
import json
import os
import signal
import sys
import traceback
import zlib
from typing import Any, NoReturn

from . import surroundings, workers
from .engines import NUMPY_ENGINE, hide_torch, is_paddle_installed, load_numpy_engine
from .findings import Findings
from .instrumenting import HOOKS, PREFIX
from .journal import Journal
from .loading import ProjectFiles
from .recording import FORMAT, Reader
from .suite import Suite
from .writes import WriteWatcher


class Run:
    current: Run | None = None

    def __init__(self, task_file: str) -> None:
        Run.current = self
        with open(task_file) as file:
            self.task = task = json.load(file)
        self._files, self._journal = ProjectFiles(*task["roots"]), Journal(task["journal"])
        self._suite = Suite(self._begin_test, self._note_crash) if task["command"][:2] == ["-m", "pytest"] else None
        self._crashes: dict[str, Any] = {}
        self._format, self._process = FORMAT, os.getpid()
        self._observer: Any = self._record() if task["side"] == "torch" else self._compare()
        self._seeds = surroundings.Seeds(self._files, counts_by_package=self._format > 1)
        if self._format > 1:
            surroundings.replay_clocks(self._files, self._observer.reading)
            surroundings.sort_folders()
            watch = functools.partial(workers.watch_workers, enter=functools.partial(_enter_worker, task_file))
        else:
            watch = workers.load_without_workers  # type: ignore[assignment]
        self._observer.framework.watch_loaders = watch
        self._observer.framework.attach(self._observer)
        self._writes = WriteWatcher(task["trees"], task["mirror"], task["scratch"], self._journal)
        self._files.install()
        for name in ("see", *HOOKS.values()):
            setattr(builtins, PREFIX + name, getattr(self._observer, name))

    def _record(self) -> Any:
        from .on_torch import Torch
        from .recorder import Recorder

        recorder = Recorder(Torch(), self.task, self.finish)
        if self.task.get("learns"):
            from .learner import Learner

            recorder.learn_with(learner := Learner(self._files))
            self._files.instrument = functools.partial(learner.instrument, add_other_hooks=self._files.instrument)
            vars(builtins).update({f"{PREFIX}note": learner.note, f"{PREFIX}note_update": learner.note_update})
        return recorder

    def _compare(self) -> Any:
        hide_torch()
        on_numpy = self.task["engine"] == "numpy" or not (self.task["engine"] or is_paddle_installed())
        if on_numpy:
            load_numpy_engine(self.task["engine_folder"]).install(self._lack)
        from .comparer import Comparer
        from .on_paddle import Paddle

        reader, framework = Reader(self.task["recording"]), Paddle()
        if self.task["native"] and not on_numpy:
            from .on_plain_paddle import PlainPaddle

            framework = PlainPaddle()
            self._files.before_runtime = framework.attach_runtime
        if on_numpy:
            framework.description = NUMPY_ENGINE
        self._journal.note("engine", framework.description)
        self._format, self._findings = reader.format, Findings(self.task, self._files, self._journal, self._give_up)
        comparer = Comparer(framework, reader, self.task["plan"], self._files, self._findings, self.finish)
        sys.path.append(self.task["roots"][0])  # where the output's copy of the runtime is
        framework.replay_draws(comparer.draw)
        del sys.path[-1]
        return comparer

    def _lack(self, text: str) -> NoReturn:
        """End the run from any thread or forked child. An exception could be caught by the program."""
        self._journal.note("lacking", {"text": text, "line": self._files.current_line()})
        if os.getpid() != self._process:
            os.kill(self._process, signal.SIGKILL)
        os._exit(0)

    def enter_worker(self, scope: str) -> None:
        self._observer.enter_worker(scope, f"worker-{os.getpid()}-{zlib.crc32(scope.encode())}")
        self._observer.on_first_run = functools.partial(self._journal.note, "ran")
        self._seeds.continue_in(scope)

    def _begin_test(self, name: str) -> None:
        self._observer.close_scope()
        self._observer.enter_scope(name)
        self._observer.active = True
        self._seeds.restart()

    def _give_up(self) -> None:
        self._observer.active = False
        if not self._suite and not self._observer.in_worker:
            self.finish()

    def _note_crash(self, error: BaseException) -> None:
        frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        frames += [(str(error.filename), error.lineno)] if isinstance(error, SyntaxError) else []
        lines = [(relative, line) for path, line in frames if (relative := self._files.relative(path))]
        text = " ".join("".join(traceback.format_exception_only(error)).split())[:600]
        facts: dict[str, Any] = {"kind": "crash", "text": text, "line": lines[-1] if lines else None}
        if layer := self._observer.failed_layer(error):
            facts |= {"module": layer, "is_in_layer": True}
        self._crashes.setdefault(self._observer.scope, facts)

    def run(self) -> NoReturn:
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._flush, after_in_child=self._observer.leave_to_parent)
        command = self.task["command"]
        try:
            self._suite.run(command[2:]) if self._suite else self._files.run(command)
        except BaseException as error:
            if not isinstance(error, SystemExit) or error.code:
                traceback.print_exc()
                self._note_crash(error)
                self.finish(failed=True)
        self.finish()

    def _flush(self) -> None:
        if self.task["side"] == "torch":
            self._observer.writer.flush()

    def _flush_open_files(self) -> None:
        """The process ends without closing them."""
        kinds = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
        for file in [each for each in gc.get_objects() if type(each) in kinds] if self._writes.saw_writes else ():
            with contextlib.suppress(OSError, ValueError):
                file.flush()

    def finish(self, failed: bool = False) -> NoReturn:
        observer = self._observer
        if not failed:
            observer.close_scope()
        observer.active = False
        result = {
            "failed": failed,
            "engine": observer.framework.description,
            "crashes": self._crashes,
            "tests": self._suite and self._suite.outcomes,
            "step_time": observer.stopwatch.step_time(observer.framework.seconds_per_operation),
        }
        if self.task["side"] == "torch":
            result |= {"stopped": observer.stopped, "scopes": observer.scopes, "files": self._files.digests}
            result |= {"omits_reruns": True}
            result |= {"learned": observer.learner.findings()} if observer.learner else {}
        else:
            result |= {"ran": sorted(observer.ran), "compared": observer.compared, **vars(observer.plots)}
            result |= {"largest_error": observer.largest_error, "steps": observer.step_number}
            result |= {"unlisted": self._findings.unlisted, "excused": observer.excuses.numbers()}
        self._flush()
        self._flush_open_files()
        sys.stdout.flush()
        sys.stderr.flush()
        self._journal.note("result", result)
        os._exit(0)  # an exception could be caught by the program


def _enter_worker(task_file: str, scope: str) -> None:
    """A forked worker has the run already, and a spawned one starts its own."""
    (Run.current or Run(task_file)).enter_worker(scope)


def main(task_file: str) -> None:
    with open(task_file) as file:
        task = json.load(file)
    first = task["command"][0]
    sys.path.insert(0, os.getcwd() if first == "-m" else os.path.dirname(os.path.realpath(first)))
    run = Run(task_file)  # imports the framework, which sets signal handlers of its own
    stack = os.open(task["stack"], os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(stack, all_threads=False)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGUSR1, stack, all_threads=False)
    run.run()
