"""op_db entries that do not pass. Each counts against coverage, and must stop with an error, never answer wrongly."""

GAPS = {
    # Entry name or glob: why.
    "chalf": "Paddle has no complex32",
    "hash_tensor": "its result is uint64, which Paddle has no kernels for",
    "sparse.sampled_addmm": "needs the CSR layout",
    "sparse.mm.reduce": "needs the CSR layout",
    "jiterator_*": "compiles CUDA source; torch itself cannot run it on a CPU",
    "torch._scaled_mm*": "float8 products; torch has no samples in the tested dtypes",
    "torch.ops.aten.*": "internal kernels, not torch's API",
    "nn.functional.batch_norm.without_cudnn": "torch has samples for it on CUDA only",
    "_chunk_cat": "private to torch's sharded training",
    "_unsafe_masked_index*": "private to torch's compiler",
    **dict.fromkeys(
        (
            "_batch_norm_with_update",
            "_upsample_bilinear2d_aa",
            "max_pool2d_with_indices_backward",
            "native_dropout_backward",
        ),
        "an internal kernel, reached only through torch.ops.aten",
    ),
}

# Calls whose results can have other strides than torch's.
STRIDE_GAPS = {
    # Glob for "entry|call|order of the inputs": why.
    "nn.functional.scaled_dot_product_attention|*|heads*": "torch's backends disagree",
    "nn.functional.conv_transpose3d|*|channels last*": "torch's backends disagree",
    "*|*o = *empty(*": "an `out` that is resized gets the result's strides, and some of torch's get row-major ones",
    "__r*__|*": "a reflected operator that is called by name orders its result by the receiver",
    "float|*memory_format*": "a cast to the tensor's own dtype does not change its format",
    "nn.functional.max_pool3d|*|rotated": "one volume with no batch does not keep its channels last",
    "nn.functional.max_unpool2d*|*|channels last*": "torch goes by the stride of a dimension of one element",
    **dict.fromkeys(
        (
            "einsum|*ijAb*",
            "kron|*",
            "ldexp|*",
            "masked.logaddexp|*",
            "nn.functional.gaussian_nll_loss|*",
            "stft|*|columns",
        ),
        "torch's are those of the last of several steps",
    ),
    **dict.fromkeys(("split_with_sizes_copy|*", "unbind_copy|*"), "the pieces keep the input's order"),
    "unravel_index|*": "torch's results are interleaved in one tensor",
}
