"""A pytest plugin for both sides: it runs a seeded sample of a suite, each test in a forked child.

torch's side chooses the tests and records their random draws. Paddle's side runs the same tests with those draws, so a
test that is sensitive to its random inputs gets the same ones.
"""

import collections
import contextlib
import hashlib
import json
import os
import pickle
import random
import signal
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from _pytest.runner import runtestprotocol

from paddleport.verify.probe.engines import hide_torch

SIDE, ANSWERS = os.environ["SUITE_SIDE"], Path(os.environ["SUITE_ANSWERS"])
SAMPLE_SIZE = 100
CPU_SECONDS = {"torch": 2, "paddle": 60}
draws = []


def refuse_network(event, args):
    """Tests may talk only to servers that they start themselves."""
    address = args[1] if event == "socket.connect" else args if event == "socket.getaddrinfo" else None
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "::1", "localhost"):
        raise OSError("the benchmark runs offline")


def pytest_configure():
    sys.addaudithook(refuse_network)
    if SIDE == "paddle":
        hide_torch()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        __import__(f"paddleport.verify.probe.on_{SIDE}")
        __import__("torch._dynamo" if SIDE == "torch" else "paddleport_rt.optim")  # once, and not in each child
    seed()


def seed():
    random.seed(0)
    np.random.seed(0)
    sys.modules["torch" if SIDE == "torch" else "paddleport_rt"].manual_seed(0)


def record_draws():
    from paddleport.verify.probe.on_torch import Torch

    Torch().catch_draws(lambda distribution, _, drawn, __: draws.append((distribution, drawn.values.copy())))


def replay_draws(recorded):
    from paddleport.verify.probe.on_paddle import Paddle

    waiting = collections.defaultdict(collections.deque)
    for distribution, values in recorded:
        waiting[distribution, values.shape].append(values)

    def replay(distribution, parameters, shape, dtype):
        queue = waiting[distribution, tuple(shape)]
        values = queue.popleft() if queue else None
        # Hypothesis may choose other examples on each side, and an index from another range would be invalid.
        if values is not None and distribution == "random":
            return values if ((parameters["low"] <= values) & (values < parameters["high"])).all() else None
        return values

    Paddle().replay_draws(replay)


def by_name(items):
    """Cases are numbered, because their ids hold torch's names."""
    counts, named = collections.Counter(), {}
    for item in items:
        function = item.nodeid.partition("[")[0]
        named[f"{function}#{counts[function]}"] = item
        counts[function] += 1
    return named


def digest(name):
    return hashlib.sha1(name.encode()).hexdigest()


class Failures:
    """Also hears of the failures of unittest's subtests, which are not among a test's own reports."""

    def __init__(self):
        self.reports = []

    def pytest_runtest_logreport(self, report):
        if not report.passed:
            self.reports.append(report)


def outcome_of(item):
    item.config.pluginmanager.register(failures := Failures())
    reports = runtestprotocol(item, log=False)
    if not (bad := [*failures.reports, *(each for each in reports if not each.passed)]):
        return "passed", ""
    message = getattr(getattr(bad[0].longrepr, "reprcrash", None), "message", "")
    if bad[0].skipped:
        return "skipped", bad[0].longreprtext
    is_assertion = message.startswith(("AssertionError", "assert", "Failed"))
    return "assertion failed" if is_assertion else "raised", f"{message}\n{bad[0].longreprtext}"


def in_child(item, prepare):
    """The test's outcome, its details and its draws."""
    (answer := ANSWERS / "answer").unlink(missing_ok=True)
    if (child := os.fork()) == 0:
        try:
            os.setpgrp()
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS[SIDE])
            signal.alarm(10 * CPU_SECONDS[SIDE] + 30)
            seed()
            prepare()
            answer.write_bytes(pickle.dumps((*outcome_of(item), draws)))
        finally:
            os._exit(0)
    ending = os.WTERMSIG(status := os.waitpid(child, 0)[1])
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)  # the processes that the test left running
    if answer.exists() and not status:
        return pickle.loads(answer.read_bytes())
    return "too slow" if ending in (signal.SIGPROF, signal.SIGALRM) else "crashed", f"signal {ending}", []


def choose(tests):
    chosen, left_out = [], collections.Counter()
    for name in sorted(tests, key=digest):
        outcome, _, recorded = in_child(tests[name], record_draws)
        if outcome in ("raised", "assertion failed"):  # it may not bear being watched
            outcome, _, recorded = in_child(tests[name], lambda: None)
        if outcome == "passed":
            (ANSWERS / digest(name)).write_bytes(pickle.dumps(recorded))
            chosen.append(name)
        else:
            left_out[outcome] += 1
        if len(chosen) == SAMPLE_SIZE or left_out["too slow"] == SAMPLE_SIZE // 4:
            break
    return {"collected": len(tests), "left out": left_out, "chosen": chosen}


def repeat(tests, names):
    outcomes = {}
    for name in names:
        if name in tests:
            recorded = pickle.loads((ANSWERS / digest(name)).read_bytes())
            outcomes[name] = in_child(tests[name], lambda recorded=recorded: replay_draws(recorded))[:2]
    return outcomes


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    tests = by_name(session.items)
    results = choose(tests) if SIDE == "torch" else repeat(tests, json.loads((ANSWERS / "wanted.json").read_text()))
    (ANSWERS / f"{SIDE}.json").write_text(json.dumps(results, indent=1))
    return True
