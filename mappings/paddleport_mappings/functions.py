"""`torch.NAME`. A name with no row goes to the runtime.

Nothing catches what a Paddle function refuses, so a plain one has to take all that its call site can receive.
"""

from .kinds import DTYPE, INT, NONE
from .rows import Call, Condition, Plain, Row, Runtime, each

_PLACED = "Paddle has no layouts or memory formats, and names devices in its own way"
_SIZED = Plain(otherwise=_PLACED, keywords=(("size", "shape"),), packs_sizes=True)


def _is_bare(call: Call, first: str) -> bool:
    return call.passes_only(first, "dtype")


def _is_bare_with_torch_dtype(call: Call) -> bool:
    """`paddle.empty` refuses Python's own types."""
    return call.passes_only("size") or (_is_bare(call, "size") and call.has("dtype", DTYPE | NONE))


def _is_of_literals(call: Call) -> bool:
    data = call.arguments.get("data")
    numbers = (data.items or (data,)) if data and call.passes_only("data") else ()
    return {type(each.literal) for each in numbers} in ({int}, {float}, {bool}, {int, float})


def _counts_integers(call: Call) -> bool:
    given = call.arguments
    return not call.keywords and call.complete and all(call.has(name, INT) for name in given)


ROWS: dict[str, Row] = {
    **each("bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128", Plain()),
    "short": Plain(name="int16"),
    "int": Plain(name="int32"),
    "long": Plain(name="int64"),
    "half": Plain(name="float16"),
    "float": Plain(name="float32"),
    "double": Plain(name="float64"),
    "cfloat": Plain(name="complex64"),
    "cdouble": Plain(name="complex128"),
    **each(
        "zeros ones",
        _SIZED._replace(when=Condition("only the size and dtype are given", lambda call: _is_bare(call, "size"))),
    ),
    "empty": _SIZED._replace(when=Condition("only the size and a torch dtype are given", _is_bare_with_torch_dtype)),
    "tensor": Plain(
        Condition("it is given only literal numbers", _is_of_literals),
        "Paddle takes the dtype of arrays and nested tensors in another way",
        name="to_tensor",
    ),
    "arange": Plain(
        Condition("it is given only integers", _counts_integers), "Paddle counts fractional steps in another way"
    ),
    **each(
        "zeros_like ones_like",
        Plain(
            Condition("only the tensor and dtype are given", lambda call: _is_bare(call, "input")),
            _PLACED,
            keywords=(("input", "x"),),
        ),
    ),
    **each(
        "is_tensor is_complex is_floating_point",
        Plain(
            Condition("it is called with no keyword", lambda call: call.complete and not call.keywords),
            "Paddle's parameter is `x`",
        ),
    ),
    **each("full full_like", Runtime("Paddle does not take the dtype from the fill value")),
    **each("cat stack", Runtime("Paddle does not promote dtypes or skip empty tensors")),
    **each(
        "reshape transpose permute flatten squeeze unsqueeze narrow view_as_real view_as_complex",
        Runtime("it makes a view, and writes through a view have to reach its base and its gradient"),
    ),
    **each("max min median", Runtime("Paddle returns no indices, and treats NaN and even counts in its own way")),
    **each("from_numpy as_tensor", Runtime("Paddle copies, where torch shares memory")),
    **each("rand randn randint randperm", Runtime("`paddleport verify` replays torch's draws through the runtime")),
    "index_add": Runtime("Paddle checks no index, and has no kernel for complex numbers or small integers"),
    "roll": Runtime("Paddle has no kernel for half precision or small integers, and no second derivative"),
    "split": Runtime("Paddle takes the number of pieces, where torch takes their size"),
    "sum": Runtime("Paddle sums small integers in their own dtype, where they overflow"),
}
