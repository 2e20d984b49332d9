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
