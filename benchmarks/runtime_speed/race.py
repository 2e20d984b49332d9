"""Timing a converted program against one written in Paddle, each in a process of its own.

A program defines `CASES`: for each name, a function to time. The sides take turns on one thread, and the least CPU
time of each counts, so that other load on the machine does not.
"""

import contextlib
import multiprocessing
import os
import sys
import time

ONE_THREAD = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# Whether glibc hands freed memory back to the system depends on earlier calls, and changes a kernel's time fivefold.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**30), "MALLOC_MMAP_THRESHOLD_": str(2**25)}


def _serve(source, forbidden, connection):
    sys.modules.update(dict.fromkeys(forbidden))
    program = {"__name__": "program"}
    exec(source, program)
    while True:
        case = program["CASES"][connection.recv()]
        start = time.process_time()
        case()
        connection.send(time.process_time() - start)


@contextlib.contextmanager
def _side(source, *forbidden):
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(source, forbidden, theirs))
    process.start()
    theirs.close()

    def seconds(name):
        ours.send(name)
        return ours.recv()

    try:
        yield seconds
    finally:
        process.kill()  # Paddle answers a gentler signal with a crash report


def race(torch_source, paddle_source, names, rounds, budget):
    """Yield each name with the seconds of both sides, from `rounds` turns, or fewer after `budget` seconds."""
    from paddleport.source import convert_source

    os.environ.update(ONE_THREAD | _KEEP_MEMORY)
    with (
        _side(convert_source(torch_source).text, "torch") as converted,
        _side(paddle_source, "torch", "paddleport_rt") as by_hand,
    ):
        for name in names:
            converted(name), by_hand(name)
            turns = []
            while len(turns) < 2 or (len(turns) < rounds and sum(map(sum, turns)) < budget):
                turns.append((converted(name), by_hand(name)))
            yield name, *map(min, zip(*turns))
