"""Views, joining, splitting and rearranging."""

from __future__ import annotations

from ..kinds import SEQUENCES
from .conditions import (
    CHECKED,
    COMPLEX,
    COPIES,
    FIRST_ORDER,
    HALF,
    NO_SECOND_DERIVATIVE,
    SMALL,
    SOME_DIMS,
    UNPACKED,
    UNPROMOTED,
    UNWRITTEN,
    alike,
    dtype_among,
    given,
    never,
    no_gradient,
    not_bool,
    not_tensor,
    of_kind,
    other_than,
)
from .rules import both, rule, table

RULES = both(
    {
        "tensor_split": rule("helpers.tensor_split", any_dtype=True, why=COPIES),
        "ravel": rule("@flatten(x=input)", any_dtype=True),
        "reshape": rule(
            "@reshape(x=input, shape=[shape])",
            other_than("shape", 0),
            any_dtype=True,
            why='to Paddle a 0 means "keep this size"',
        ),
        "permute": rule("@permute(input, dims=[dims])", any_dtype=True),
        "transpose swapaxes swapdims": [
            rule("@transpose(x=input, dim0, dim1)", any_dtype=True),
            rule("@transpose(x=input, dim0=axis0, dim1=axis1)", any_dtype=True),
        ],
        "t": rule("@t(input)", any_dtype=True),
        "movedim moveaxis": rule("@moveaxis(x=input, source, destination)", any_dtype=True),
        "flatten": [
            *(
                rule("@flatten(x=input, start_axis=start_dim, stop_axis=end_dim)", each, any_dtype=True)
                for each in (FIRST_ORDER, no_gradient("input"))
            ),
            rule("helpers.flatten", any_dtype=True, why=NO_SECOND_DERIVATIVE),
        ],
        "unflatten": rule("@unflatten(x=input, axis=dim, shape=sizes)", any_dtype=True),
        "squeeze": rule("@squeeze(x=input, axis=[dim])", SOME_DIMS, any_dtype=True),
        "unsqueeze": rule("@unsqueeze(x=input, axis=dim)", any_dtype=True),
        "narrow": rule("helpers.narrow", any_dtype=True, why="Paddle's forgets where a view starts in its base"),
        "select": rule("helpers.select", any_dtype=True),
        "as_strided": rule("helpers.as_strided", UNWRITTEN, why="Paddle's gradient is wrong where elements overlap"),
        "broadcast_to": rule("@broadcast_to(x=input, shape=[size])", UNWRITTEN, why=COPIES),
        "chunk": [
            rule("@chunk(x=input, chunks, axis=dim)", UNPACKED, UNWRITTEN, any_dtype=True, why=COPIES),
            rule("helpers.chunk", UNWRITTEN, any_dtype=True, why="Paddle needs equal pieces, and returns a list"),
        ],
        "split": [
            rule(
                "paddle.compat.split(tensor=input, split_size_or_sections=split_size, dim)",
                of_kind("split_size", SEQUENCES, "a list"),
                UNWRITTEN,
                any_dtype=True,
            ),
            rule(
                "paddle.compat.split(tensor, split_size_or_sections, dim)",
                of_kind("split_size_or_sections", SEQUENCES, "a list"),
                UNWRITTEN,
                any_dtype=True,
            ),
            rule(
                "helpers.split",
                UNWRITTEN,
                any_dtype=True,
                why="Paddle takes the number of pieces, where torch takes their size",
            ),
        ],
        "unbind": rule("@unbind(input, axis=dim)", any_dtype=True),
        "flip": rule("@flip(x=input, axis=[dims])", other_than("dims", ()), any_dtype=True),
        "roll": [
            rule(
                "@roll(x=input, shifts, axis=dims)",
                never(HALF | SMALL, "half precision or small integers"),
                not_tensor("shifts"),
                any_dtype=True,
            ),
            rule("helpers.roll", why="Paddle has no kernel for half precision or small integers", any_dtype=True),
        ],
        "fliplr": rule("@flip(x=input, axis=1)", any_dtype=True),
        "flipud": rule("@flip(x=input, axis=0)", any_dtype=True),
        "rot90": "@rot90(x=input, k, axes=dims)",
        "tile": "@tile(x=input, repeat_times=[dims])",
        "repeat_interleave": rule("@repeat_interleave(x=input, repeats, axis=dim)", given("input"), not_bool("input")),
        "tril triu": rule("@$(x=input, diagonal)"),
        "diag": rule("@diag(x=input, offset=diagonal)", not_bool("input")),
        "diagonal": rule("@diagonal(x=input, offset, axis1=dim1, axis2=dim2)", UNWRITTEN),
        "diag_embed": rule(
            "@diag_embed(input, offset, dim1, dim2)", no_gradient("input"), why="Paddle's has no gradient"
        ),
        "diff": rule(
            "@diff(x=input, n, axis=dim, prepend, append)", alike("input", "prepend", "append"), not_bool("input")
        ),
        "numel": [
            rule(f"= int({{{name}}}.numel())", any_dtype=True, why="Paddle's is a tensor") for name in ("input", "self")
        ],
    }
)
RULES |= table(
    "torch.",
    {
        "cat concat concatenate": [
            rule("paddle.concat(x=tensors, axis=dim)", alike("tensors"), any_dtype=True),
            rule("helpers.concat", why=UNPROMOTED, any_dtype=True),
        ],
        "stack": [
            rule("paddle.stack(x=tensors, axis=dim)", alike("tensors"), any_dtype=True),
            rule("helpers.stack", why=UNPROMOTED, any_dtype=True),
        ],
        "hstack vstack column_stack": rule("paddle.$(x=tensors)", alike("tensors")),
        "meshgrid": [rule("helpers.meshgrid", UNWRITTEN, why="Paddle's has one kind of indexing")],
        "broadcast_tensors": rule(
            "helpers.broadcast_tensors", UNWRITTEN, any_dtype=True, why="Paddle's wants one dtype"
        ),
        "view_as_real": [
            *(rule("paddle.as_real(x=input)", each, any_dtype=True) for each in (no_gradient("input"), CHECKED)),
            rule(
                "helpers.view_as_real",
                UNWRITTEN,
                why="Paddle's backward pass refuses a gradient that is not contiguous",
                any_dtype=True,
            ),
        ],
        "view_as_complex": rule("paddle.as_complex(x=input)"),
        "real imag": [
            rule("paddle.$(x=input)", dtype_among("input", *COMPLEX), UNWRITTEN, any_dtype=True),
            rule("helpers.$(value=input)", UNWRITTEN, any_dtype=True),
        ],
        "broadcast_shapes": rule("helpers.broadcast_shapes", why="Paddle's gives a list"),
        "cartesian_prod": rule("helpers.cartesian_prod"),
    },
)
