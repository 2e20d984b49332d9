"""What kind of value a known name, call or attribute gives."""

from __future__ import annotations

import functools
import re
import sys

from . import resolve
from .index import torch_name
from .kinds import (
    BOOL_TENSOR,
    DTYPE,
    FLOAT,
    FLOAT_TENSOR,
    FOREIGN,
    INT,
    NONE,
    NUMBER,
    OBJECT,
    OTHER_TENSOR,
    SEQUENCE,
    SEQUENCES,
    SIZES,
    STRING,
    TENSOR,
    TENSORS,
    UNKNOWN,
    only,
)
from .signatures import overloads, result_kind


def _words(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _each(names: str, kind: int) -> dict[str, int]:
    return dict.fromkeys(names.split(), kind)


BUILTINS = {
    **_each("len int bool ord hash id isinstance issubclass hasattr callable any all", INT),
    **_each("float complex", FLOAT),
    **_each("str bytes bytearray repr format input chr hex bin", STRING),
    **_each("list tuple sorted", SEQUENCE),
    **_each("dict set frozenset super zip map filter enumerate reversed iter slice type object", OBJECT),
    **_each("open memoryview", FOREIGN),
    "range": SIZES,
}

# Libraries whose results are their own objects, such as arrays and paths. Any other library may return a tensor.
_FOREIGN_LIBRARIES = _words(
    "paddle numpy scipy PIL cv2 skimage matplotlib h5py re os pathlib glob string textwrap datetime hashlib decimal "
    "fractions subprocess io struct urllib logging"
)
# Most of NumPy's and SciPy's functions may give a tensor for a tensor, as `np.exp` does. These never do.
_MAKE_ARRAYS = re.compile(
    r"numpy\.((zeros|ones|empty|full)(_like)?|eye|identity|arange|linspace|(as(contiguous)?)?array|from(buffer|file)"
    r"|loadtxt|[hvd]?stack|concatenate|meshgrid|random\.(rand\w*|normal|uniform|default_rng|RandomState)|u?int\d+|float\d+)"
)
_LIBRARY_CALLS = {
    **_each("math time", NUMBER),
    **_each("random.random random.uniform random.gauss", FLOAT),
    **_each("random.randint random.randrange", INT),
    **_each("collections functools.partial argparse threading queue weakref", OBJECT),
}

_ANNOTATIONS = {
    **_each("int bool", INT),
    **_each("float complex", NUMBER),
    **_each("str bytes", STRING),
    **_each("list tuple typing.List typing.Tuple", SEQUENCE),
    **_each("dict set frozenset typing.Dict typing.Set typing.Mapping typing.Callable typing.Type", OBJECT),
    "torch.Size": SIZES,
    "torch.dtype": DTYPE,
}

# Results, for any receiver that has the method at all.
_METHOD_RESULTS = {
    **_each("item", NUMBER),
    **_each("dim ndimension numel nelement", INT),
    **_each("numpy", FOREIGN),
    **_each("tolist", SEQUENCE | NUMBER),
    **_each("strip lstrip rstrip", STRING),
    **_each("splitlines rsplit", SEQUENCE),
}
_STRING_METHODS = _words("format join replace lower upper title capitalize ljust rjust center zfill")
_FLOATING = _words(
    "float double half bfloat16 softmax log_softmax norm std var rand randn randn_like "
    "sqrt rsqrt exp expm1 log log1p log2 log10 sin cos tanh sigmoid erf reciprocal logsumexp lerp"
)
_BOOLEAN = _words("bool eq ne lt le gt ge isnan isinf isfinite logical_not logical_and logical_or")
_SAME_DTYPE = _words(
    "reshape permute transpose t flatten squeeze unsqueeze expand expand_as repeat contiguous clone detach cpu cuda "
    "abs neg square mean amax amin flip masked_fill gather"
)
_FLOATING_IF_RECEIVER_IS = _words("sum cumsum prod relu pow add sub mul div clamp clamp_min clamp_max clip matmul")
_TENSOR_ATTRIBUTES = _words("data T mT")
# These appear when a converted file is converted again.
_RUNTIME_HELPERS = {"torch.at": OBJECT, "torch.attr.shape": SIZES}
_TENSOR_CLASSES = ("Tensor", "Parameter", "Buffer", "Variable")


_FLOATING_LAYER = re.compile(
    r"torch\.nn\.(Linear|Bilinear|Embedding|Conv(Transpose)?\dd|(Batch|Instance)Norm\dd|(Layer|Group|RMS)Norm|\w+Loss)"
)


def is_floating_layer(name: str) -> bool:
    return bool(_FLOATING_LAYER.fullmatch(name)) and "Adaptive" not in name


@functools.cache
def of_annotation(name: str) -> int:
    if name in _ANNOTATIONS:
        return _ANNOTATIONS[name]
    found = resolve(name)
    if (known := torch_name(found.name)) and known.category == "class":
        return TENSOR if found.name.endswith(_TENSOR_CLASSES) else OBJECT
    return FOREIGN if name in ("numpy.ndarray", "PIL.Image.Image", "pathlib.Path", "pandas.DataFrame") else UNKNOWN


@functools.cache
def of_torch_value(name: str) -> int:
    found = resolve(name)
    if found.why_marked:
        return OBJECT
    known = torch_name(found.name)
    return DTYPE if known and known.category == "dtype" else STRING if found.name == "torch.__version__" else OBJECT


@functools.cache
def of_torch_call(name: str, argument_count: int | None) -> int:
    if name in _RUNTIME_HELPERS:
        return _RUNTIME_HELPERS[name]
    found = resolve(name)
    known = torch_name(found.name) if found.written == name else None
    if not known:
        return UNKNOWN
    if known.category == "class":
        return of_annotation(found.name)
    kind = OTHER_TENSOR if found.name.endswith(".one_hot") else result_kind(found.name, argument_count)
    return _refined(found.name.rpartition(".")[2], TENSOR) if kind == TENSOR else kind


def of_library_value(name: str) -> int:
    root = name.partition(".")[0]
    if root == "math":
        return NUMBER
    return FOREIGN if root in _FOREIGN_LIBRARIES else OBJECT if root in sys.stdlib_module_names else UNKNOWN


def of_library_call(name: str) -> int:
    root = name.partition(".")[0]
    if name == "numpy.load":  # which may unpickle tensors
        return UNKNOWN
    return FOREIGN if root in _FOREIGN_LIBRARIES else _LIBRARY_CALLS.get(name) or _LIBRARY_CALLS.get(root, UNKNOWN)


@functools.cache
def may_pass_tensors_on(name: str) -> bool:
    return name.startswith(("numpy.", "scipy.")) and not _MAKE_ARRAYS.fullmatch(name)


def of_attribute(name: str, receiver: int) -> int:
    if not receiver or only(receiver, FOREIGN):
        return receiver
    if name in ("__name__", "__qualname__"):
        return STRING
    if only(receiver, TENSOR | NONE) and name in _TENSOR_ATTRIBUTES:
        return receiver & TENSOR or UNKNOWN
    if name == "grad" and only(receiver, TENSOR):
        return TENSOR | NONE
    if not receiver & TENSOR:
        return UNKNOWN
    return {"shape": SIZES, "ndim": INT, "dtype": DTYPE, "device": OBJECT | STRING}.get(name, UNKNOWN)


def _refined(name: str, receiver: int) -> int:
    if name in _FLOATING or (name in _FLOATING_IF_RECEIVER_IS and receiver == FLOAT_TENSOR):
        return FLOAT_TENSOR
    return BOOL_TENSOR if name in _BOOLEAN else receiver if name in _SAME_DTYPE else TENSOR


@functools.cache
def of_method(name: str, receiver: int, argument_count: int | None) -> int:
    if only(receiver, FOREIGN):
        return FOREIGN
    if only(receiver, STRING):
        return STRING if name in _STRING_METHODS else STRING | FOREIGN
    if name in _METHOD_RESULTS:
        return _METHOD_RESULTS[name]
    if only(receiver, SEQUENCES):
        return INT if name in ("index", "count") else UNKNOWN
    if not receiver & TENSOR or not overloads(f"torch.Tensor.{name}"):
        return UNKNOWN
    if name == "size":
        return INT | SIZES if argument_count is None else INT if argument_count else SIZES
    kind = {"split": TENSORS, "norm": TENSOR}.get(name) or result_kind(f"torch.Tensor.{name}", argument_count)
    if kind == TENSOR:
        kind = _refined(name, receiver & TENSOR)
    if only(receiver, TENSOR | NONE):
        return kind
    # Another object's method of the same name may give anything, but no other sort of tensor than torch's does.
    return kind | UNKNOWN & ~TENSOR if kind & TENSOR else UNKNOWN
