"""`Tensor.NAME`, read or assigned. An attribute with no row is one that Paddle lacks and the runtime adds."""

from .rows import Plain, Row, Runtime, each

READ: dict[str, Row] = {
    **each("dtype ndim device data grad requires_grad is_leaf T mT is_cuda itemsize", Plain()),
    "shape": Runtime("Paddle's shape is a list, so it stays only where that cannot show, as in indexing"),
    **each("real imag is_sparse is_sparse_csr", Runtime("in Paddle it is a method")),
    "layout": Runtime("in Paddle it is the order of an image's dimensions"),
    "grad_fn": Runtime("Paddle gives a constant one too"),
}

ASSIGNED: dict[str, Row] = {
    "data": Runtime("Paddle's assignment copies the values"),
    "grad": Runtime("Paddle's assignment overwrites or empties the old gradient, which the program may have kept"),
    **each("real imag", Runtime("in Paddle it is a method")),
}
