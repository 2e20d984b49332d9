"""Where a comparison is loosened, and why. The usual relative tolerance is 1e-4, and 1e-6 in double precision."""

TOLERANCES = {
    # Entry name or glob: ({dtype: relative tolerance}, why).
    "nn.functional.ctc_loss": ({"float32": 5e-3}, "torch sums 50 frames in float32, and the runtime in float64"),
    "nn.functional.group_norm": ({"float32": 2e-3}, "with two values in a group the gradient is mostly rounding"),
    "nn.functional.layer_norm": ({"float32": 1e-2}, "over one value a gradient is 0, and torch gives its rounding"),
    "native_layer_norm": ({"float32": 2e-2}, "over one value a gradient is 0, and torch gives its rounding"),
    "native_group_norm": ({"float32": 2e-3}, "with two values in a group the gradient is mostly rounding"),
    "nn.functional.normalize": ({"float32": 5e-3}, "over one value the gradient is 0, and both give their rounding"),
    "cov": (
        {"float32": 1e-3, "float64": 5e-3, "complex64": 1e-2},
        "over two observations the float32 weights' gradient is 0, and both give their rounding",
    ),
    "logcumsumexp": ({"float32": 1e-2, "complex64": 1e-2}, "torch's gradient subtracts float32 logarithms near 10,000"),
    "special.bessel_[jy][01]": ({"float64": 1e-4}, "beyond 5, torch's own values are off by up to 1e-6"),
    "linalg.householder_product": ({"complex64": 5e-3}, "torch's backward pass inverts reflections, losing digits"),
}

# torch leaves these results' memory uninitialised, so only dtype and shape are compared.
UNINITIALISED = {
    *("empty", "empty_like", "empty_strided", "empty_permuted"),
    *("new_empty", "new_empty_strided", "resize_", "resize_as_"),
}

# Results that are defined only up to a sign, phase or order are compared through what is invariant.
# `r` is the result and `t0` the first input. Changing this table renews the entry's cached answers.
_SINGULAR = "[r[1], r[0][..., : r[1].shape[-1]].abs(), {}.abs(), list(r[0].shape), list(r[2].shape)]"
INVARIANTS = {
    # The integer samples have ties, and which of the equal elements torch names is an accident of its search.
    "kthvalue": "r if r[0].dtype != torch.int64 else [r[0], list(r[1].shape)]",
    # Over one dimension torch never fills `out=`, so that form is compared by dtype.
    "fft.ihfftn": "r.dtype if 'o' in locals() else r",
    # torch's complex gradient is NaN for p=inf. cases/linalg/degenerate_gradients.py has the other complex gradients.
    "renorm": "r.detach() if isinstance(r, torch.Tensor) and r.is_complex() else r",
    "to_sparse": "[r.is_sparse, r.indices(), r.values(), r.to_dense()]",
    "svd": _SINGULAR.format("r[2][..., : r[1].shape[-1]]"),
    "linalg.svd": _SINGULAR.format("r[2][..., : r[1].shape[-1], :]"),
    "linalg.eig": "[r[0], r[1].abs()]",
    "linalg.eigh": "[r[0], r[1].abs()]",
}

# Second derivatives for which torch is no reference.
UNSOUND_TWICE = {
    "matrix_exp": "at the samples' norms torch's loses digits, as finite differences show",
    "nn.functional.linear_cross_entropy.chunked": "torch computes the gradient during the forward pass, as a constant",
}
