"""One side's run: reads its task, runs the program under an observer, and writes what came of it."""

from __future__ import annotations

import builtins
import faulthandler
import functools
import itertools
import json
import os
import random
import signal
import sys
import traceback
from typing import Any, NoReturn

import numpy as np

from .engines import NUMPY_ENGINE, hide_torch, is_paddle_installed, load_numpy_engine
from .loading import ProjectFiles
from .recording import END, Reader, Writer
from .statements import SEE
from .suite import Suite


class _Seeds:
    """Python's and NumPy's generators start alike on both sides, even those that a program leaves unseeded."""

    def __init__(self) -> None:
        self.restart()
        for name in ("default_rng", "seed"):
            usual = getattr(np.random, name)
            setattr(np.random, name, lambda seed=None, usual=usual: usual(next(self._next) if seed is None else seed))

    def restart(self) -> None:
        self._next = itertools.count(1)
        random.seed(0)
        np.random.seed(0)


class Run:
    def __init__(self, task: dict[str, Any]) -> None:
        self._task, self._files = task, ProjectFiles(task["root"])
        self._suite = Suite(self._begin_test, self._note_crash) if task["command"][:2] == ["-m", "pytest"] else None
        self._divergences: dict[str, Any] = {}
        self._crashes: dict[str, Any] = {}
        self._observer: Any = self._record() if task["side"] == "torch" else self._compare()
        self._observer.framework.attach(self._observer)
        self._seeds = _Seeds()

    def _record(self) -> Any:
        from .on_torch import Torch
        from .recorder import Recorder

        self._writer = Writer(self._task["recording"])
        recorder = Recorder(framework := Torch(), self._writer, self._task["steps"], self._task["limit"], self.finish)
        framework.catch_draws(recorder.draw)
        return recorder

    def _compare(self) -> Any:
        hide_torch()
        on_numpy = self._task["engine"] == "numpy" or not (self._task["engine"] or is_paddle_installed())
        if on_numpy:
            load_numpy_engine(self._task["engine_folder"]).install(functools.partial(self._give_up, os.getpid()))
        from .comparer import Comparer
        from .on_paddle import Paddle

        reader, framework = Reader(self._task["recording"]), Paddle()
        if on_numpy:
            framework.description = NUMPY_ENGINE
        with open(self._task["ran_on"], "w") as file:
            file.write(framework.description)
        comparer = Comparer(framework, reader, self._task["plan"], self._diverge, self.finish)
        sys.path.append(self._files.root)  # where the output's copy of the runtime is
        framework.replay_draws(comparer.draw)
        del sys.path[-1]
        return comparer

    def _give_up(self, main_process: int, text: str) -> NoReturn:
        """End the run from any thread or forked child. An exception could be caught by the program."""
        with open(self._task["lacking"], "a") as file:
            file.write(json.dumps({"text": text, "line": self._files.current_line()}) + "\n")
        if os.getpid() != main_process:
            os.kill(main_process, signal.SIGKILL)
        os._exit(0)

    def _begin_test(self, name: str) -> None:
        self._observer.close_scope()
        self._observer.enter_scope(name)
        self._observer.active = True
        self._seeds.restart()

    def _diverge(self, facts: dict[str, Any]) -> None:
        self._divergences.setdefault(self._observer.scope, {"line": self._files.current_line(), **facts})
        self._observer.active = False
        if not self._suite:
            self.finish()

    def _note_crash(self, error: BaseException) -> None:
        frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        frames += [(str(error.filename), error.lineno)] if isinstance(error, SyntaxError) else []
        lines = [(relative, line) for path, line in frames if (relative := self._files.relative(path))]
        text = " ".join("".join(traceback.format_exception_only(error)).split())[:600]
        facts = {"kind": "crash", "text": text, "line": lines[-1] if lines else None}
        self._crashes.setdefault(self._observer.scope, facts)

    def run(self) -> NoReturn:
        self._files.install()
        setattr(builtins, SEE, self._observer.see)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._flush, after_in_child=lambda: setattr(self._observer, "active", False))
        try:
            self._suite.run(self._task["command"][2:]) if self._suite else self._files.run(self._task["command"])
        except BaseException as error:
            if not isinstance(error, SystemExit) or error.code:
                traceback.print_exc()
                self._note_crash(error)
                self.finish(failed=True)
        self.finish()

    def _flush(self) -> None:
        if self._task["side"] == "torch":
            self._writer.flush()

    def finish(self, failed: bool = False) -> NoReturn:
        observer = self._observer
        if not failed:
            observer.close_scope()
        result = {
            "failed": failed,
            "engine": observer.framework.description,
            "crashes": self._crashes,
            "tests": self._suite and self._suite.outcomes,
        }
        if self._task["side"] == "torch":
            result |= {"stopped": observer.stopped, "scopes": observer.scopes, "command": self._task["command"]}
            self._writer.write(END, result | {"files": self._files.digests})
            self._writer.flush()
        else:
            result |= {"divergences": self._divergences, "ran": sorted(observer.ran), "compared": observer.compared}
            result |= {"losses": observer.losses, "layer_errors": observer.layer_errors}
            result |= {"largest_error": observer.largest_error, "steps": observer.step_number}
        with open(self._task["result"], "w") as file:
            json.dump(result, file)
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)  # an exception could be caught by the program


def main(task_file: str) -> None:
    with open(task_file) as file:
        task = json.load(file)
    first = task["command"][0]
    sys.path.insert(0, os.getcwd() if first == "-m" else os.path.dirname(os.path.realpath(first)))
    run = Run(task)  # imports the framework, which sets signal handlers of its own
    stack = open(task["stack"], "w")  # noqa: SIM115 (written when the process dies)
    faulthandler.enable(stack, all_threads=False)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGUSR1, stack, all_threads=False)
    run.run()
