"""Reading and writing by index or by mask."""

from __future__ import annotations

from .conditions import (
    CHECKED,
    HAS_DIMS,
    NOT_SMALL,
    SEEMS_NO_MASK,
    TWO_TENSORS,
    alike,
    given,
    not_bool,
    not_number,
    not_rank,
    not_tensor,
    number,
    tensor,
)
from .rules import both, rule, table

RULES = both(
    {
        "argwhere": rule("@nonzero(x=input)", HAS_DIMS),
        "index_fill": rule(
            "@index_fill(x=input, index, axis=dim, value)", not_tensor("value"), HAS_DIMS, not_rank("index", 0)
        ),
        "gather": [
            rule("@gather(input, dim, index)", not_bool("input"), SEEMS_NO_MASK),
            rule("helpers.gather", why="Paddle has no kernel for masks"),
        ],
        "take_along_dim": rule("@take_along_axis(arr=input, indices, axis=dim)", given("dim")),
        "index_select": rule("@index_select(x=input, index, axis=dim)", not_rank("index", 0), HAS_DIMS, any_dtype=True),
        "index_add": [
            rule(
                "@index_add(x=input, index, axis=dim, value=source, alpha)",
                not_rank("index", 0),
                HAS_DIMS,
                not_bool("input"),
            ),
            rule(
                "helpers.index_add",
                why="Paddle has no kernel for complex numbers, masks or small integers",
                any_dtype=True,
            ),
        ],
        "scatter": [
            rule(
                "@put_along_axis(arr=input, indices=index, values=value, axis=dim, *, broadcast=False)",
                number("value"),
                given("value"),
                not_bool("input"),
                not_rank("index", 0),
                CHECKED,
            ),
            rule("helpers.scatter", not_rank("index", 0)),
        ],
        "scatter_add": rule("@scatter_add(input, dim, index, src)", not_bool("input"), not_rank("index", 0)),
        "masked_fill": rule(
            "@masked_fill(x=input, mask, value)",
            not_tensor("value"),
            why="Paddle's gradient for a tensor value is wrong",
        ),
        "masked_select": rule("@masked_select(x=input, mask)"),
        "nonzero": [
            rule("@nonzero(x=input, *, as_tuple)", HAS_DIMS, NOT_SMALL),
            rule("helpers.nonzero", HAS_DIMS, any_dtype=True, why="Paddle has no kernel for small integers"),
        ],
        "index_copy": rule("helpers.index_copy", HAS_DIMS, not_rank("index", 0), not_bool("input")),
    }
)
RULES |= table(
    "torch.",
    {
        "where": [
            rule("paddle.nonzero(x=condition, *, as_tuple=True)", not_rank("condition", 0)),
            rule(
                "paddle.where(condition, x=input, y=other)",
                given("input"),
                tensor("input"),
                *TWO_TENSORS,
                not_bool("input"),
            ),
            rule("helpers.where", why="Paddle makes a Python number float64", any_dtype=True),
        ],
        "isin": rule(
            "paddle.isin(x=elements, test_x=test_elements, *, invert)",
            tensor("elements"),
            tensor("test_elements"),
            not_rank("test_elements", 0),
            alike("elements", "test_elements"),
        ),
        "searchsorted": rule(
            "paddle.searchsorted(sorted_sequence, values=input, *, out_int32, right)",
            not_number("input"),
            alike("sorted_sequence", "input"),
        ),
        "bucketize": rule(
            "paddle.bucketize(x=input, sorted_sequence=boundaries, *, out_int32, right)",
            not_number("input"),
            alike("boundaries", "input"),
        ),
    },
)
