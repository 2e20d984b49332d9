"""`torch.NAME`. A name with no row goes to the runtime."""

from .rows import Plain, Row, each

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
}
