"""`paddle._C_ops`, one family to a module, each with the functions and methods that lead to its kernels."""

from . import (
    activations,
    creation,
    elementwise,
    gathering,
    ordering,
    products,
    rearranging,
    reductions,
    sampling,
    views,
)

__all__ = [
    "activations",
    "creation",
    "elementwise",
    "gathering",
    "ordering",
    "products",
    "rearranging",
    "reductions",
    "sampling",
    "views",
]
