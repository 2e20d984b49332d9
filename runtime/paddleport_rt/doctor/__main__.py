"""Runs the checks and prints the report. They run in a child process, since a failed kernel can end or spoil it."""

from __future__ import annotations

import argparse
import fnmatch
import multiprocessing
import os
import platform
import sys
import time
from collections import Counter
from collections.abc import Iterator

import numpy as np
import paddle

from .. import cuda
from .._core.places import ACCELERATOR
from .checks import checks_on, run_checks

_CHECK_SECONDS = 300


def _describe(device: str) -> None:
    print(f"Python {platform.python_version()} on {platform.platform()}")
    print(f"Paddle {paddle.__version__} ({paddle.version.commit[:7]}), NumPy {np.__version__}")
    if ACCELERATOR == "gpu":
        print(f"CUDA {paddle.version.cuda()}, cuDNN {paddle.version.cudnn()}")
    for card in range(cuda.device_count()):
        print(f"cuda:{card} is {ACCELERATOR}:{card}, {cuda.get_device_name(card)}")
    if not cuda.is_available():
        print("This build of Paddle sees no accelerator")
    print(f"Checking {device} against the CPU in float64", flush=True)


def _outcomes(device: str, names: list[str]) -> Iterator[tuple[str, str | None]]:
    """What is wrong with each check, or None. After a crash a new process takes the rest."""
    context, waiting = multiprocessing.get_context("spawn"), names[::-1]
    while waiting:
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=run_checks, args=(device, waiting[::-1], sender))
        child.start()
        sender.close()
        try:
            can_go_on = True
            while waiting and can_go_on:
                if not receiver.poll(_CHECK_SECONDS):
                    yield waiting.pop(), f"gave no answer in {_CHECK_SECONDS} s"
                    break
                problem, can_go_on = receiver.recv()
                yield waiting.pop(), problem
        except EOFError:
            child.join()
            yield waiting.pop(), f"ended the process with status {child.exitcode}"
        finally:
            child.kill()
            child.join()


def main() -> int:
    parser = argparse.ArgumentParser("python -m paddleport_rt.doctor", description="Check this machine's accelerator.")
    parser.add_argument("patterns", nargs="*", metavar="PATTERN", help="only checks whose names hold this text")
    parser.add_argument("--device", help="cpu, cuda or cuda:N; by default the first card")
    options = parser.parse_args()
    devices = [*(f"cuda:{card}" for card in range(cuda.device_count())), "cpu"]
    device = {None: devices[0], "cuda": "cuda:0"}.get(options.device, options.device)
    if device not in devices:
        parser.error(f"there is no device {options.device}; Paddle sees {', '.join(devices)}")
    patterns = [f"*{pattern.lower()}*" for pattern in options.patterns or [""]]
    names = [name for name in checks_on(device) if any(fnmatch.fnmatchcase(name.lower(), each) for each in patterns)]
    if not names:
        parser.error(f"no check is named {' or '.join(options.patterns)}")

    os.environ.setdefault("GLOG_minloglevel", "2")
    _describe(device)
    start, failed = time.monotonic(), Counter[str]()
    for name, problem in _outcomes(device, names):
        if problem:
            failed[name.partition(":")[0]] += 1
            print(f"FAILED {name}: {problem}", flush=True)
    for group, count in Counter(name.partition(":")[0] for name in names).items():
        print(f"{group}: {count - failed[group]} of {count} pass")
    verdict = "Please paste this output into a bug report" if failed.total() else "Nothing differs"
    print(f"{verdict} ({time.monotonic() - start:.0f} s)")
    return int(failed.total() > 0)


if __name__ == "__main__":
    sys.exit(main())
