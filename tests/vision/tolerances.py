"""Where a check may differ from torchvision by more than the usual tolerance, and why."""

# Levels of a uint8 image.
LEVELS = {
    # Computed in float32 and rounded, where the last bit of a value that ends in .5 decides.
    "transforms/v1 resize, bytes": 1,
    # v2 blends with a fused multiply-add and rounds down, so a value that is whole on paper can fall either way.
    **{f"transforms/v2 {name}, bytes": 1 for name in ("jitter", "auto", "rand", "trivial")},
}

# The models run in float64, but from float32 initial values.
RELATIVE = {"models/run *": 1e-4, "detectors/*": 1e-4}
