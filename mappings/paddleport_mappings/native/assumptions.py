"""What native output takes for granted. The summary prints it, and docs/native.md explains it."""

ASSUMPTIONS = (
    "the program is valid in torch, its annotations are true, and its values are finite, apart from masks of -inf",
    "it does not catch torch's errors, and Paddle's rounding is good enough for it, in very long sums too",
    "a line receives the types, dtypes and ranks that the run showed",
    "the program works on one device, on which new tensors and layers start, as in any Paddle program",
    "where no run reached, tensors are complex, half-precision or small integers only if the source names such dtypes",
    "where no run reached, memory is shared only as far as the function itself shows, and a condition is not negative",
)
