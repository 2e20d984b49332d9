"""Where equal elements end up in the unstable sorts of GNU's C++ library, which Paddle's kernels call on Linux.

Each function reorders `order`, a list of positions, in place by `rank[position]`.
"""

from __future__ import annotations

_SORTED_BY_INSERTION, _SELECTED_BY_INSERTION = 16, 3


def _insertion_sort(order: list[int], rank: list[int], first: int, last: int) -> None:
    order[first:last] = sorted(order[first:last], key=rank.__getitem__)  # any stable sort does the same


def _partition(order: list[int], rank: list[int], first: int, last: int) -> int:
    """Around the median of the second, middle and last elements."""
    places = (first + 1, (first + last) // 2, last - 1)
    a, b, c = (rank[order[place]] for place in places)
    median = places[(1 if b < c else 2 if a < c else 0) if a < b else (0 if a < c else 2 if b < c else 1)]
    order[first], order[median] = order[median], order[first]
    pivot, low, high = rank[order[first]], first + 1, last - 1
    while True:
        while rank[order[low]] < pivot:
            low += 1
        while pivot < rank[order[high]]:
            high -= 1
        if low >= high:
            return low
        order[low], order[high] = order[high], order[low]
        low, high = low + 1, high - 1


def _sift(heap: list[int], rank: list[int], top: int, size: int, moved: int) -> None:
    """The hole at `top` sinks to a leaf, and `moved` rises from there."""
    hole = top
    while (child := 2 * hole + 2) <= size:
        child -= child == size or rank[heap[child]] < rank[heap[child - 1]]
        heap[hole], hole = heap[child], child
    while hole > top and rank[heap[parent := (hole - 1) // 2]] < rank[moved]:
        heap[hole], hole = heap[parent], parent
    heap[hole] = moved


def _heap_select(order: list[int], rank: list[int], count: int) -> None:
    for top in reversed(range(count // 2)):
        _sift(order, rank, top, count, order[top])
    for place in range(count, len(order)):
        if rank[order[place]] < rank[order[0]]:
            moved, order[place] = order[place], order[0]
            _sift(order, rank, 0, count, moved)


def partial_sort(order: list[int], rank: list[int], count: int) -> None:
    _heap_select(order, rank, count)
    for size in reversed(range(1, count)):
        moved, order[size] = order[size], order[0]
        _sift(order, rank, 0, size, moved)


def _depth_limit(count: int) -> int:
    return 2 * (count.bit_length() - 1)


def sort(order: list[int], rank: list[int], count: int) -> None:
    """The first `count` elements."""
    pending = [(0, count, _depth_limit(count))]
    while pending:
        first, last, depth = pending.pop()
        if last - first <= _SORTED_BY_INSERTION:
            _insertion_sort(order, rank, first, last)
        elif depth:
            cut = _partition(order, rank, first, last)
            pending += [(first, cut, depth - 1), (cut, last, depth - 1)]
        else:
            partial_sort(part := order[first:last], rank, last - first)
            order[first:last] = part


def nth_element(order: list[int], rank: list[int], nth: int) -> None:
    first, last, depth = 0, len(order), _depth_limit(len(order))
    while last - first > _SELECTED_BY_INSERTION:
        if not depth:
            _heap_select(part := order[first:last], rank, nth + 1 - first)
            part[0], part[nth - first] = part[nth - first], part[0]
            order[first:last] = part
            return
        cut, depth = _partition(order, rank, first, last), depth - 1
        first, last = (cut, last) if cut <= nth else (first, cut)
    _insertion_sort(order, rank, first, last)
