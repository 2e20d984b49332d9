"""What native output takes for granted. The summary prints it, and docs/native.md explains it."""

ASSUMPTIONS = (
    "the program is valid in torch, its annotations are true, and its values are finite, apart from masks of -inf",
    "a line receives the types, dtypes and ranks that the run showed",
    "elsewhere, tensors are complex, half-precision or small integers only if the project's source names such dtypes",
    "elsewhere, a method that only tensors have is called on a tensor, and a condition is no negative tensor",
    "elsewhere, a write that autograd records does not pass through a view from another function",
    "elsewhere, a tensor that is reduced along a dimension has one",
    "floats that are tested for equality are equal, or differ by more than 1e-15",
)
