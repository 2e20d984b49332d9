"""`Tensor.NAME(...)`. A method that Paddle has, and that no row calls plain, goes through the runtime."""

from .rows import Plain, Row, each

ROWS: dict[str, Row] = {
    **each("view reshape permute transpose flatten unsqueeze expand size dim item tolist clone detach", Plain()),
    **each("float to cpu cuda numpy backward values", Plain()),
}

# Names that Python's own containers use far more often than tensors do.
COMMON_ELSEWHERE = frozenset({"values", "add", "sort", "resize", "put", "map", "select", "scatter", "log", "set"})
