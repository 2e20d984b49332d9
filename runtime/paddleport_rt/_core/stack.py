"""Paddle frees a graph by recursion, so a usual stack of 8 MB overflows at about 50,000 operations in a row.

`total += loss` over one epoch builds such a chain.
"""

from __future__ import annotations

import sys

# Enough for 1.5 million operations, whose nodes take 7 GB. Only the pages in use take memory.
_STACK_BYTES = 256 * 2**20


def make_room_for_deep_graphs() -> None:
    """Only Linux lets the main thread's stack grow after the process has started."""
    if sys.platform == "linux":
        import resource

        limit, most = resource.getrlimit(resource.RLIMIT_STACK)
        wanted = _STACK_BYTES if most == resource.RLIM_INFINITY else min(_STACK_BYTES, most)
        if limit != resource.RLIM_INFINITY and limit < wanted:
            resource.setrlimit(resource.RLIMIT_STACK, (wanted, most))
