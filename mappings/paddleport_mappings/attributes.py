"""`Tensor.NAME`, read or assigned. An attribute with no row is one that Paddle lacks and the runtime adds."""

from .rows import Plain, Row, Runtime, each

READ: dict[str, Row] = {
    **each("dtype ndim", Plain()),
    "shape": Runtime("Paddle's shape is a list, so it cannot be hashed or joined to a tuple"),
    **each("real imag", Runtime("in Paddle it is a method")),
    "grad_fn": Runtime("Paddle gives a constant one too"),
}

ASSIGNED: dict[str, Row] = {
    "data": Runtime("Paddle's assignment copies the values"),
    **each("real imag", Runtime("in Paddle it is a method")),
}
