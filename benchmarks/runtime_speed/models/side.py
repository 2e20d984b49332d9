"""A process that has imported one side's framework, and forks for each model so that each has its own peak memory."""

import importlib
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

# What a side imports first, as its programs do, and what it must do without.
_IMPORTS = {
    "torch": (["torch", "torch._dynamo"], ["paddle"]),  # its optimizers import the second
    "exact": (["paddle", "paddleport_rt.nn", "paddleport_rt.optim"], ["torch"]),
    "native": (["paddle"], ["torch"]),
    "by hand": (["paddle"], ["torch", "paddleport_rt"]),
}


class Side:
    def __init__(self, label, folder, environment):
        command = [sys.executable, "-W", "ignore", "-P", __file__, label, folder]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(command, env=environment, **pipes)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def _ask(self, request):
        print(request, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def start(self, name):
        """Build the model and take a first step. False if this side cannot."""
        return self._ask(name)

    def step(self):
        """CPU seconds and wall seconds."""
        return self._ask("step")

    def finish(self):
        """The peak in MiB of what the model allocated, and of the whole process."""
        return self._ask("finish")


def _megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _serve_model(name, imported_files, answer):
    before = _megabytes("RssAnon")
    module, function = name.split(".")
    if (build := getattr(importlib.import_module(module), function, None)) is None:
        return answer(False)
    (step := build())()
    answer(True)
    while input() == "step":
        cpu, wall = time.process_time(), time.perf_counter()
        step()
        answer([time.process_time() - cpu, time.perf_counter() - wall])
    allocated = _megabytes("VmHWM") - _megabytes("RssFile")  # a fork maps the libraries' pages again as it uses them
    return answer([allocated - before, allocated + imported_files])


def _serve(label, folder):
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def answer(value):
        print(json.dumps(value), file=answers, flush=True)

    wanted, forbidden = _IMPORTS[label]
    sys.modules.update(dict.fromkeys(forbidden))
    sys.path.insert(0, folder)
    for module in wanted:
        importlib.import_module(module)
    imported_files = _megabytes("RssFile")
    for name in sys.stdin:
        if not os.fork():
            _serve_model(name.strip(), imported_files, answer)
            os._exit(0)
        if os.wait()[1]:
            answer(False)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
