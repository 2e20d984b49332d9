"""Freeing shared memory closes each of its file descriptors once."""

import gc
import os
import sys

import torch
import torch.multiprocessing as mp


def round_trip(queue):
    base = torch.arange(4.0)
    queue.put([base[:2], base[2:]])
    first, second = queue.get()
    del first
    gc.collect()
    second += 1
    return second.is_shared(), base.tolist()


errors, queue = [], mp.get_context("fork").SimpleQueue()
hook, sys.unraisablehook = sys.unraisablehook, lambda error: errors.append(repr(error.exc_value))
result = [round_trip(queue)]
gc.collect()
before = len(os.listdir("/dev/fd"))
result += [round_trip(queue) for _ in range(20)]
gc.collect()
sys.unraisablehook = hook
result += [errors, len(os.listdir("/dev/fd")) - before < 10]
