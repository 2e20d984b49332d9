"""`torch.NAME`. A name with no row goes to the runtime.

A call of `paddle.NAME` has no fallback, so a `Plain` row is right only if Paddle accepts all that the call can be
passed.
"""

from .rows import Condition, Plain, Row, Runtime, each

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
        "zeros ones empty tensor arange zeros_like ones_like",
        Runtime("Paddle's does not follow torch's default device, and has no `meta` device"),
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
