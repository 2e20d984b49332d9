"""Decompositions, whose vectors are defined only up to a sign, or within a subspace where values are equal."""

from __future__ import annotations

import numpy as np

from . import sketches
from .recording import Array

# For each kind, what its factors are: "c" vectors in columns, "r" vectors in rows, "s" their scales.
LAYOUTS = {"eigh": "sc", "eig": "sc", "qr": "cr", "svd": "csc", "svd_lowrank": "csc", "pca_lowrank": "csc"}
ROWS_LAST = "csr"  # `linalg.svd`, unlike `svd`


def _adjoint(matrix: Array) -> Array:
    return np.swapaxes(matrix, -1, -2).conj()


def invariants(name: str, layout: str, factors: list[Array]) -> dict[str, Array]:
    """The values that every valid decomposition shares, keyed by their description."""
    given = [(kind, sketches.widened(each)) for kind, each in zip(layout, factors)]
    bases = [each if kind == "c" else _adjoint(each) for kind, each in given if kind != "s"]
    scales = next((each for kind, each in given if kind == "s"), None)
    if scales is None:
        left, right = (each for _, each in given)
        return {"product": left @ right, "inner products": _adjoint(left) @ left, "zeros": np.tril(right, -1)}
    left = bases[0][..., : scales.shape[-1]] * scales[..., None, :]
    if name == "eig":
        return {"product": left @ np.linalg.pinv(bases[0]), "lengths": np.linalg.norm(bases[0], axis=-2)}
    inner = np.concatenate([(_adjoint(each) @ each).reshape(-1) for each in bases])
    product = left @ _adjoint(bases[-1][..., : scales.shape[-1]])
    return {"values": scales, "product": product, "inner products": inner}


def phases(kind: str, expected: Array, actual: Array) -> Array:
    """The sign or complex phase that turns each of Paddle's vectors into torch's."""
    overlap = (actual.conj() * expected).sum(-2 if kind == "c" else -1, keepdims=True)
    turned: Array = np.where(overlap == 0, 1, overlap / np.maximum(np.abs(overlap), 1e-30))
    return turned.astype(actual.dtype)
