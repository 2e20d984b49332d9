"""Making tensors, random numbers, dtypes and devices."""

from ..kinds import DTYPE, FLOAT, FLOAT_TENSOR, INT, NUMBER, SEQUENCES, SIZES, TENSOR, only
from ..rows import NOT_LITERAL, Argument, Call, Condition
from . import habits
from .conditions import (
    ANNOTATION,
    UNCALLED,
    UNWRITTEN,
    given,
    has,
    integer,
    lacks,
    literal,
    not_tensor,
    number,
    of_kind,
    other_than,
    sort,
)
from .rules import rule, table

_PLACED = "*, dtype, device, requires_grad, ~pin_memory"
_DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
_SHORT_NAMES = {"short": "int16", "int": "int32", "long": "int64", "half": "float16", "float": "float32"}
_SHORT_NAMES |= {"double": "float64", "cfloat": "complex64", "cdouble": "complex128"}
_TYPED = {"Tensor": "float32", "FloatTensor": "float32", "DoubleTensor": "float64", "LongTensor": "int64"}
_TYPED |= {"IntTensor": "int32", "BoolTensor": "bool", "ByteTensor": "uint8"}
_WITH_DTYPE = (given("dtype"), of_kind("dtype", DTYPE, "a dtype"))
_NO_GENERATOR = "Paddle's takes no generator"
_DEFAULT_DEVICE = "Paddle makes layers, and an optimizer's state, on its default device"
_REAL_DEVICE = other_than("type", "meta")
_NUMPY_LISTS = "Paddle makes a list of NumPy's float64 values float32"


def _is_python_data(it: Argument) -> bool:
    if it.items is not None:
        return all(map(_is_python_data, it.items))
    is_seen = bool(it.sorts) and it.sorts <= {"list", "int", "float", "bool"}
    return is_seen or it.literal is not NOT_LITERAL or only(it.kind, NUMBER | SIZES)


def _fill_is(kind: type) -> Condition:
    def holds(call: Call) -> bool:
        fill = call.arguments["fill_value"]
        return "dtype" not in call.arguments and (fill.sorts == {kind.__name__} or type(fill.literal) is kind)

    return Condition(f"the value is a Python {kind.__name__}", holds)


def _is_small_integer(call: Call) -> bool:
    fill, dtype = call.arguments["fill_value"], call.arguments.get("dtype")
    if isinstance(fill.literal, (int, float)):
        return type(fill.literal) is float or abs(fill.literal) <= 2**53
    like = call.arguments.get("input", Argument())
    is_floating = "float" in str(dtype.literal) if dtype else like.kind == FLOAT_TENSOR
    return fill.kind == FLOAT or (is_floating and not fill.kind & TENSOR)


_PYTHON_DATA = Condition("the data are Python's own numbers", lambda call: _is_python_data(call.arguments["data"]))
_EXACT_FILL = Condition("the value cannot be an integer above 2**53", _is_small_integer)
_PASSES_ON = Condition("it names no generator", lambda call: "generator" not in call.keywords)
_LISTED = Condition("the data are written as a list", lambda call: call.arguments["data"].sorts >= {"written list"})

RULES = table(
    "torch.",
    {
        _DTYPES: "paddle.$",
        **{short: f"paddle.{name}" for short, name in _SHORT_NAMES.items()},
        "pi e inf nan newaxis dtype finfo iinfo is_tensor is_floating_point is_complex": "paddle.$",
        "get_default_dtype": rule("helpers.$", why="Paddle's gives a string"),
        "Size": rule("paddle.Size", not_tensor("iterable")),
        "zeros ones empty": [rule(each, any_dtype=True) for each in (f"paddle.$(shape=[size], {_PLACED})", "paddle.$")],
        "zeros_like ones_like empty_like": rule(f"paddle.$(x=input, {_PLACED}, ~memory_format)", any_dtype=True),
        "full": [
            rule(f"paddle.full(shape=size, fill_value, {_PLACED})", *_WITH_DTYPE, number("fill_value")),
            rule(f"paddle.full(shape=size, fill_value, {_PLACED})", _fill_is(float)),
            rule(f"paddle.full(shape=size, fill_value, {_PLACED})", _fill_is(bool)),
            rule("paddle.full(shape=size, fill_value, *, dtype=paddle.int64, device)", _fill_is(int)),
            rule("helpers.full", why="Paddle does not take the dtype from the value", any_dtype=True),
        ],
        "full_like": [
            rule(f"paddle.full_like(x=input, fill_value, {_PLACED})", _EXACT_FILL),
            rule("helpers.full_like", why="Paddle rounds a large integer", any_dtype=True),
        ],
        "tensor": [
            rule("paddle.to_tensor(data, dtype)", _PYTHON_DATA, any_dtype=True),
            rule("paddle.to_tensor(data, dtype)", sort("data", "ndarray"), any_dtype=True),
            rule(f"paddle.tensor(data, {_PLACED})", _PYTHON_DATA, any_dtype=True),
            rule(f"paddle.tensor(data, {_PLACED})", sort("data", "ndarray"), any_dtype=True),
            rule("helpers.tensor", why=_NUMPY_LISTS, any_dtype=True),
        ],
        "as_tensor": [
            rule("paddle.to_tensor(data, dtype)", _PYTHON_DATA, any_dtype=True),
            rule("paddle.to_tensor(data, dtype)", sort("data", "ndarray"), UNWRITTEN, any_dtype=True),
            rule("helpers.as_tensor", UNWRITTEN, why="Paddle copies, where torch shares memory", any_dtype=True),
        ],
        "from_numpy": rule(
            "paddle.to_tensor(data=ndarray)", UNWRITTEN, why="Paddle copies, where torch shares memory", any_dtype=True
        ),
        **{
            name: [
                rule("paddle.Tensor", ANNOTATION),
                rule(f"paddle.to_tensor(data, *, dtype=paddle.{dtype})", given("data"), _LISTED, _PYTHON_DATA),
                rule(
                    f"paddle.to_tensor(data, *, dtype=paddle.{dtype})",
                    given("data"),
                    sort("data", "ndarray"),
                    UNWRITTEN,
                ),
                rule(
                    f"paddle.to_tensor(data, *, dtype=paddle.{dtype})",
                    given("data"),
                    sort("data", "list", "int", "float", "bool"),
                    of_kind("data", SEQUENCES, "a list"),
                ),
                f"paddle.empty(shape=[0], dtype=paddle.{dtype})",
                rule(
                    f"paddle.empty(shape=[size], *, dtype=paddle.{dtype})",
                    given("size"),
                    of_kind("size", SIZES, "several sizes"),
                    Condition("there are several", lambda call: len(call.arguments["size"].items or ()) > 1),
                ),
                rule(
                    f"paddle.empty(shape=[size], *, dtype=paddle.{dtype})",
                    given("size"),
                    Condition(
                        "it is an integer",
                        lambda call: all(only(each.kind, INT) for each in call.arguments["size"].items or ()),
                    ),
                ),
                *(
                    rule(
                        f"helpers.typed_tensor(data, *, dtype=paddle.{dtype})",
                        given("data"),
                        each,
                        why="it takes a size or data",
                    )
                    for each in (UNWRITTEN, of_kind("data", SEQUENCES | NUMBER, "no array"))
                ),
                *[rule(f"helpers.{name}", UNCALLED)] * (name != "Tensor"),
            ]
            for name, dtype in _TYPED.items()
        },
        **{
            f"cuda.{name}": [rule("paddle.Tensor", ANNOTATION), f"helpers.Cuda{name}"]
            for name in _TYPED
            if name != "Tensor"
        },
        "arange": [
            rule(f"paddle.arange(start=end, {_PLACED})", integer("end")),
            rule(
                f"paddle.arange(start, end, step, {_PLACED})", given("start"), *map(integer, ("start", "end", "step"))
            ),
            rule("helpers.arange", why="Paddle counts fractional steps, and chooses the dtype, in another way"),
        ],
        "linspace": rule("paddle.linspace(start, stop=end, num=steps, *, dtype, device, requires_grad)"),
        "logspace": rule("paddle.logspace(start, stop=end, num=steps, base, dtype)"),
        "eye": [
            rule(f"paddle.eye(num_rows=n, num_columns=m, {_PLACED})", other_than("dtype", "torch.bool")),
            rule("helpers.eye", any_dtype=True),
        ],
        "tril_indices triu_indices": rule("paddle.$(row, col, offset)"),
        "hann_window hamming_window": rule("helpers.$"),
        "rand randn": [
            f"paddle.$(shape=[size], {_PLACED})",
            rule("paddle.$", _PASSES_ON),
            rule("helpers.$", why=_NO_GENERATOR),
        ],
        "Generator randint_like": "helpers.$",
        "rand_like": rule("paddle.rand_like(input, *, dtype, device, requires_grad)"),
        "randn_like": rule("paddle.randn_like(x=input, *, dtype, device, requires_grad)"),
        "randint": [
            rule(
                "paddle.randint(low, high, shape=size, dtype)",
                given("low"),
                literal("dtype", "torch.long", "torch.int64"),
            ),
            rule("paddle.randint(high=high, *, shape=size, dtype)", literal("dtype", "torch.long", "torch.int64")),
            rule("helpers.randint", why="Paddle's has no device, and few dtypes"),
        ],
        "randperm": ["paddle.randperm(n, *, dtype, device, requires_grad)", rule("helpers.$", why=_NO_GENERATOR)],
        "normal": [
            rule("paddle.normal(mean, std, shape=size)", given("size"), number("mean"), number("std")),
            rule("helpers.normal", why="Paddle does not broadcast the mean and the deviation"),
        ],
        "multinomial": ["paddle.multinomial(x=input, num_samples, replacement)", rule("helpers.$", why=_NO_GENERATOR)],
        "bernoulli": rule(
            "paddle.bernoulli(x=input)",
            Condition(
                "the probabilities are not known to have a gradient",
                lambda call: not call.arguments["input"].has_gradient,
            ),
        ),
        "manual_seed": rule("paddle.seed(seed)"),
        "device": [
            rule("paddle.device.Device", ANNOTATION),
            rule(
                "helpers.use_device",
                has(habits.CHOOSES_THE_DEVICE),
                has(habits.PLACES_TENSORS),
                _REAL_DEVICE,
                why=_DEFAULT_DEVICE,
            ),
            rule("paddle.device", lacks(habits.NAMES_ACCELERATOR), lacks(habits.INSPECTS_DEVICES), _REAL_DEVICE),
            rule("helpers.Device", _REAL_DEVICE, why="Paddle's class knows no custom device"),
        ],
        "cuda.set_device": "helpers.set_card",
        "cuda.empty_cache": rule("helpers.empty_cache", why="Paddle's raises where there is no accelerator"),
        "set_float32_matmul_precision": "helpers.$",
        "backends.cuda.matmul.allow_tf32": "helpers.matmul.allow_tf32",
        "cuda.is_available cuda.device_count cuda.manual_seed_all": "paddle.$",
        "cuda.get_device_name cuda.get_device_capability cuda.get_device_properties": "paddle.$",
        "cuda.memory_reserved cuda.reset_peak_memory_stats": "paddle.$",
        "cuda.is_bf16_supported": rule("helpers.is_bf16_supported", why="Paddle's is true with no accelerator"),
        "backends.cuda.sdp_kernel nn.attention.sdpa_kernel": "helpers.sdpa_kernel",
        "nn.attention.SDPBackend": "helpers.SDPBackend",
        "cuda.synchronize cuda.current_device cuda.max_memory_allocated cuda.memory_allocated": "paddle.$",
        **{
            f"backends.cudnn.{name}": f"helpers.cudnn.{name}"
            for name in ("benchmark", "deterministic", "enabled", "allow_tf32")
        },
        "backends.mps.is_available": 'paddle.device.is_compiled_with_custom_device(device_type="mps")',
        "use_deterministic_algorithms": "helpers.use_deterministic_algorithms",
        "set_num_threads": "paddle.base.core.set_num_threads",
        "version.cuda": "helpers.cuda_version",
        "initial_seed": "helpers.initial_seed",
        "set_printoptions": "paddle.set_printoptions(precision, threshold, edgeitems, *, linewidth, sci_mode)",
        "__version__": "helpers.__version__",
        "cuda.manual_seed": "paddle.cuda.manual_seed_all",
    },
)
