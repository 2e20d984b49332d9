"""torch's functions of tensors, and the methods of the same names."""

from __future__ import annotations

from ..kinds import DTYPE, INT, NONE, SEQUENCES, STRING, TENSOR
from ..rows import Call, Condition
from .conditions import (
    CHECKED,
    COMPLEX,
    HALF,
    SMALL,
    NOT_COMPLEX,
    NOT_SMALL,
    SAFE_WRITE,
    UNPACKED,
    UNUSED,
    UNWRITTEN,
    alike,
    dtype_among,
    floating,
    given,
    integer,
    literal,
    never,
    no_gradient,
    not_bool,
    not_integral,
    not_rank,
    not_tensor,
    number,
    of_kind,
    other_than,
    rank,
    sort,
    tensor,
)
from .rules import Rule, rule, table

_COPIES = "Paddle's result is a copy, where torch's shares memory"
_AT_ZERO = "Paddle's gradient at a zero is wrong"
_REDUCED = "x=input, axis=dim, keepdim"
_SOME_DIMS = Condition("dim is not an empty tuple", lambda call: getattr(call.arguments.get("dim"), "items", None) != ())
_NAMES_A_DIMENSION = Condition(
    "`unbiased` is not passed alone", lambda call: "dim" in call.arguments or "unbiased" not in call.arguments.keys() - call.keywords
)
_TENSORS = (tensor("other"), alike("input", "other"))
_HAS_DIMS = not_rank("input", 0)
_REAL = (not_integral("input"),)
_CUTS_GRADIENT = "Paddle lets gradients through a cast to integers"
_INTEGER_DTYPES = {"long": "int64", "int": "int32", "bool": "bool", "byte": "uint8", "short": "int16"}
_FLOATING_NAMES = [f"torch.{name}" for name in "float float32 double float64 half float16 bfloat16".split()]


def _keeps_no_gradient_in_integers(call: Call) -> bool:
    named = (str(each.literal) for each in call.arguments.values() if each.kind == DTYPE)
    is_to_integers = any(name.startswith("torch.") and name not in _FLOATING_NAMES for name in named)
    return not is_to_integers or no_gradient("input").holds(call)


_TO_FLOATING = Condition("the dtype is floating, or the tensor has no gradient", _keeps_no_gradient_in_integers)
_ONLY_MOVES = Condition("it asks for no copy or memory format", lambda call: not {"copy", "memory_format"} & set(call.arguments))
_SAME_SHAPE = Condition("the run saw no broadcasting", lambda call: call.is_of_one_shape)
_NO_BATCH_OF_VECTORS = Condition(
    "B is no batch of vectors",
    lambda call: (ranks := call.arguments["A"].ranks) == {2} or (len(ranks) == 1 and call.arguments["B"].ranks == ranks),
)
_GIVEN_SIZES = Condition("it is given sizes", lambda call: not any(each.kind == DTYPE for each in call.arguments.values()))


def _names(tensor_class: str) -> Condition:
    def holds(call: Call) -> bool:
        node = call.arguments["dtype"].node
        return getattr(node, "attr", "") == tensor_class and getattr(node.value, "id", "") == "torch"

    return Condition(f"the type is torch.{tensor_class}", holds)


def _arithmetic(symbol: str, *when: Condition) -> Rule:
    return rule(f"= {{input}} {symbol} {{other}}", alike("input", "other"), not_bool("input"), *when, any_dtype=True)


# Each is a function of `torch` and a method. `@` stands for `paddle.` in the one and `.` in the other.
_BOTH: dict[str, str | Rule | list[str | Rule]] = {
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp expm1 log log2 log10 log1p sqrt rsqrt erf erfinv "
    "reciprocal lgamma frac deg2rad rad2deg": rule("@$(x=input)", *_REAL),
    "floor ceil trunc sign square neg": rule("@$(x=input)", not_bool("input")),
    "abs isnan isinf isfinite logical_not clone conj angle": rule("@$(x=input)", any_dtype=True),
    "round": rule("@round(x=input)"),
    "nan_to_num": "@nan_to_num(x=input, nan, posinf, neginf)",
    "add": _arithmetic("+"),
    "sub subtract": _arithmetic("-"),
    "mul multiply": _arithmetic("*"),
    "true_divide": _arithmetic("/"),
    "div divide": [
        _arithmetic("/", literal("rounding_mode", None)),
        rule("= {input} // {other}", given("rounding_mode"), literal("rounding_mode", "floor"), alike("input", "other"), _HAS_DIMS),
    ],
    "remainder": rule("= {input} % {other}", alike("input", "other"), not_bool("input")),
    "pow": [
        rule("@pow(x=input, y=exponent)", floating("input"), number("exponent")),
        rule("= {input} ** {exponent}", alike("input", "exponent"), NOT_COMPLEX, not_bool("input")),
        rule("= {self} ** {exponent}", number("self"), NOT_COMPLEX),
    ],
    **{name: rule(f"= {{input}} {symbol} {{other}}", alike("input", "other")) for name, symbol in
       {"eq": "==", "ne": "!=", "lt less": "<", "le less_equal": "<=", "gt greater": ">", "ge greater_equal": ">="}.items()},
    "logical_and logical_or logical_xor maximum minimum": rule("@$(x=input, y=other)", alike("input", "other")),
    "atan2 logaddexp hypot": rule("paddle.$(x=input, y=other)", alike("input", "other"), *_REAL),
    "isclose": "@isclose(x=input, y=other, rtol, atol, equal_nan)",
    "allclose": rule("helpers.allclose", why="Paddle returns a tensor, and does not broadcast"),
    "equal": rule("paddle.compat.equal(input, other)"),
    "clamp clip": [
        rule("@clip(x=input, min, max)", *_REAL, not_tensor("min"), not_tensor("max")),
        rule("@clip(x=input, min, max)", of_kind("min", INT | NONE, "an integer"), of_kind("max", INT | NONE, "an integer"), not_bool("input")),
    ],
    "clamp_min": rule("@clip(x=input, *, min)", *_REAL, not_tensor("min")),
    "clamp_max": rule("@clip(x=input, *, max)", *_REAL, not_tensor("max")),
    "lerp": rule("@lerp(x=input, y=end, weight)", alike("input", "end"), no_gradient("weight")),
    "relu": rule("F.relu(x=input)", *_REAL),
    "softmax": rule("@softmax(input, dim, dtype)"),
    "log_softmax": rule("helpers.log_softmax", why="Paddle's stops at -64, even for a score of -inf"),
    "sum": [
        rule("@sum(x=input, axis=dim, *, dtype, keepdim)", NOT_SMALL, _SOME_DIMS, any_dtype=True),
        rule("helpers.sum", why="Paddle sums small integers in their own dtype, where they overflow", any_dtype=True),
    ],
    "mean": rule(f"@mean({_REDUCED})", any_dtype=True),
    "amax amin all any logsumexp": rule(f"@$({_REDUCED})", _SOME_DIMS),
    "argmax argmin": rule(f"@$({_REDUCED})", not_bool("input"), _HAS_DIMS),
    "prod": [rule(f"@prod({_REDUCED})", no_gradient("input"), NOT_SMALL, not_bool("input")), rule("helpers.prod", _HAS_DIMS, why=_AT_ZERO)],
    "std var": rule("@$(x=input, axis=dim, unbiased, keepdim)", NOT_COMPLEX, _SOME_DIMS, _NAMES_A_DIMENSION),
    "count_nonzero": "@count_nonzero(x=input, axis=dim)",
    "cumsum": [rule("@cumsum(x=input, axis=dim, dtype)", NOT_SMALL, not_bool("input")), rule("helpers.cumsum", why="Paddle has no kernel for masks, and lets small integers overflow", any_dtype=True)],
    "cumprod": [rule("@cumprod(x=input, dim)", *_REAL, no_gradient("input")), rule("helpers.cumprod", *_REAL, _HAS_DIMS, why=_AT_ZERO)],
    "norm": [
        rule("@norm(x=input, *, axis=dim, keepdim)", NOT_COMPLEX, _HAS_DIMS),
        rule("paddle.linalg.vector_norm(x=input, p, axis=dim, keepdim)", given("p"), number("p"), other_than("p", 0), NOT_COMPLEX, _HAS_DIMS),
        rule("helpers.norm"),
    ],
    "max min": [
        rule("@$(x=input)", not_bool("input"), no_gradient("input")),
        rule("@a$(x=input)", not_bool("input"), tensor("input"), why="Paddle gives each of several equal values the whole gradient"),
        rule("paddle.compat.$(input, dim, keepdim)", given("dim"), integer("dim"), not_bool("input"), _HAS_DIMS),
        rule("paddle.$imum(x=input, y=other)", given("other"), *_TENSORS),
        rule("helpers.$", not_bool("input"), why="Paddle's returns no indices"),
    ],
    "median": rule("paddle.compat.median(input, dim, keepdim)", no_gradient("input"), *_REAL, _HAS_DIMS),
    "sort": [
        rule("paddle.compat.sort(input, dim, descending, stable)", not_bool("input")),
        rule("helpers.sort", not_bool("input"), why="Paddle's returns no indices"),
    ],
    "argsort": rule("@argsort(x=input, axis=dim, descending, stable)", not_bool("input")),
    "topk": rule("@topk(x=input, k, axis=dim, largest, sorted)", other_than("k", 0)),
    "unique": [
        rule("paddle.unique(x=input, *, return_counts, ~sorted)", not_bool("input"), _HAS_DIMS),
        rule("paddle.unique(x=input, *, return_inverse, return_counts, ~sorted)", rank("input", 1), not_bool("input")),
    ],
    "unique_consecutive": rule("paddle.unique_consecutive(x=input, *, return_counts)", not_bool("input"), _HAS_DIMS),
    "tensor_split": rule("paddle.tensor_split(x=input, num_or_indices=indices, axis=dim)", UNWRITTEN, not_tensor("indices"), CHECKED),
    "ravel": rule("@flatten(x=input)", any_dtype=True),
    "addcmul": rule("= {input} + {tensor1} * {tensor2}", alike("input", "tensor1", "tensor2"), not_bool("input")),
    "addcdiv": rule("= {input} + {tensor1} / {tensor2}", alike("input", "tensor1", "tensor2")),
    "floor_divide": _arithmetic("//", _HAS_DIMS),
    "bitwise_and bitwise_or bitwise_xor": rule("@$(x=input, y=other)", *_TENSORS),
    "bitwise_not isposinf isneginf": rule("@$(x=input)"),
    "logit": rule("@logit(x=input)", *_REAL),
    "nansum": rule("@nansum(x=input, axis=dim, *, keepdim)", *_REAL, _SOME_DIMS, no_gradient("input")),
    "nanmean": rule(f"@nanmean({_REDUCED})", _SOME_DIMS, no_gradient("input")),
    "logcumsumexp": rule("@logcumsumexp(x=input, axis=dim)", *_REAL, _HAS_DIMS),
    "quantile": rule("@quantile(x=input, q, axis=dim, keepdim)", number("q"), _HAS_DIMS),
    "argwhere": rule("@nonzero(x=input)", _HAS_DIMS),
    "dist": rule("@dist(x=input, y=other)", alike("input", "other")),
    "matrix_power": rule("paddle.linalg.matrix_power(x=input, n)", *_REAL),
    "pinverse": rule("paddle.linalg.pinv(x=input)"),
    "index_fill": rule("@index_fill(x=input, index, axis=dim, value)", not_tensor("value"), _HAS_DIMS, not_rank("index", 0)),
    "matmul": rule("@matmul(x=input, y=other)", *_REAL, any_dtype=True),
    "mm bmm": rule("@$(input, mat2)", *_REAL),
    "mv": rule("@mv(x=input, vec)", *_REAL),
    "dot": rule("@dot(x=input, y=tensor)", *_REAL),
    "outer": rule("@outer(x=input, y=vec2)", alike("input", "vec2")),
    "cross": rule("@cross(x=input, y=other, axis=dim)", given("dim")),
    "kron": rule("@kron(x=input, y=other)", alike("input", "other")),
    "addmm": rule("@addmm(input, x=mat1, y=mat2, beta, alpha)", *_REAL),
    "inverse": "@inverse(x=input)",
    "trace": rule("@trace(x=input)", *_REAL),
    "det": rule("paddle.linalg.det(x=input)"),
    "reshape": rule("@reshape(x=input, shape=[shape])", other_than("shape", 0), any_dtype=True, why='to Paddle a 0 means "keep this size"'),
    "permute": rule("@permute(input, dims=[dims])", any_dtype=True),
    "transpose swapaxes swapdims": [
        rule("@transpose(x=input, dim0, dim1)", any_dtype=True),
        rule("@transpose(x=input, dim0=axis0, dim1=axis1)", any_dtype=True),
    ],
    "t": rule("@t(input)", any_dtype=True),
    "movedim moveaxis": rule("@moveaxis(x=input, source, destination)", any_dtype=True),
    "flatten": rule("@flatten(x=input, start_axis=start_dim, stop_axis=end_dim)", any_dtype=True),
    "unflatten": rule("@unflatten(x=input, axis=dim, shape=sizes)", any_dtype=True),
    "squeeze": rule("@squeeze(x=input, axis=[dim])", _SOME_DIMS, any_dtype=True),
    "unsqueeze": rule("@unsqueeze(x=input, axis=dim)", any_dtype=True),
    "narrow": rule("@narrow(input, dim, start, length)", any_dtype=True),
    "broadcast_to": rule("@broadcast_to(x=input, shape=[size])", UNWRITTEN, why=_COPIES),
    "chunk": [
        rule("@chunk(x=input, chunks, axis=dim)", UNPACKED, UNWRITTEN, any_dtype=True, why=_COPIES),
        rule("helpers.chunk", UNWRITTEN, any_dtype=True, why="Paddle needs equal pieces, and returns a list"),
    ],
    "split": [
        rule("paddle.compat.split(tensor=input, split_size_or_sections=split_size, dim)", UNWRITTEN, any_dtype=True),
        rule("paddle.compat.split(tensor, split_size_or_sections, dim)", UNWRITTEN, any_dtype=True),
        rule("helpers.split", UNWRITTEN, any_dtype=True, why="Paddle takes the number of pieces, where torch takes their size"),
    ],
    "unbind": rule("@unbind(input, axis=dim)", any_dtype=True),
    "flip": rule("@flip(x=input, axis=[dims])", other_than("dims", ()), any_dtype=True),
    "roll": [
        rule("@roll(x=input, shifts, axis=dims)", never(HALF | SMALL, "half precision or small integers"), not_tensor("shifts"), any_dtype=True),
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
    "diag_embed": rule("@diag_embed(input, offset, dim1, dim2)", no_gradient("input"), why="Paddle's has no gradient"),
    "diff": rule("@diff(x=input, n, axis=dim, prepend, append)", alike("input", "prepend", "append"), not_bool("input")),
    "gather": [rule("@gather(input, dim, index)", not_bool("input")), rule("helpers.gather", why="Paddle has no kernel for masks")],
    "take_along_dim": rule("@take_along_axis(arr=input, indices, axis=dim)", given("dim")),
    "index_select": rule("@index_select(x=input, index, axis=dim)", not_rank("index", 0), _HAS_DIMS, any_dtype=True),
    "index_add": [
        rule("@index_add(x=input, index, axis=dim, value=source, alpha)", not_rank("index", 0), _HAS_DIMS, not_bool("input")),
        rule("helpers.index_add", why="Paddle has no kernel for complex numbers, masks or small integers", any_dtype=True),
    ],
    "scatter": [
        rule("@put_along_axis(arr=input, indices=index, values=value, axis=dim, *, broadcast=False)", number("value"), given("value"), not_bool("input"), not_rank("index", 0), CHECKED),
        rule("helpers.scatter", not_rank("index", 0)),
    ],
    "scatter_add": rule("@scatter_add(input, dim, index, src)", not_bool("input"), not_rank("index", 0)),
    "masked_fill": rule("@masked_fill(x=input, mask, value)", not_tensor("value"), why="Paddle's gradient for a tensor value is wrong"),
    "masked_select": rule("@masked_select(x=input, mask)"),
    "nonzero": rule("@nonzero(x=input, *, as_tuple)", _HAS_DIMS),
    "numel": [rule(f"= int({{{name}}}.numel())", any_dtype=True, why="Paddle's is a tensor") for name in ("input", "self")],
    "bincount": rule("@bincount(x=input, weights, minlength)"),
    "detach": rule("= {input}.detach()", any_dtype=True),
}  # fmt: skip


def _as_method(each: Rule) -> Rule:
    """The receiver is no argument of a method."""
    if not each.write.startswith("@"):
        return each
    name, _, inside = each.write[1:].partition("(")
    rest = inside[:-1].partition(",")[2].strip()
    return each._replace(write=f".{name}({rest})")


_FUNCTIONS = table(
    "torch.",
    {
        "sigmoid": rule("F.sigmoid(x=input)", *_REAL),
        "softmax": rule("F.softmax(x=input, axis=dim, dtype)"),
        "cat concat concatenate": [
            rule("paddle.concat(x=tensors, axis=dim)", alike("tensors"), any_dtype=True),
            rule("helpers.concat", why="Paddle does not promote dtypes", any_dtype=True),
        ],
        "stack": rule("paddle.stack(x=tensors, axis=dim)", alike("tensors"), any_dtype=True),
        "hstack vstack column_stack": rule("paddle.$(x=tensors)", alike("tensors")),
        "meshgrid": [rule("helpers.meshgrid", UNWRITTEN, why="Paddle's has one kind of indexing")],
        "where": [
            rule("paddle.nonzero(x=condition, *, as_tuple=True)", not_rank("condition", 0)),
            rule("paddle.where(condition, x=input, y=other)", given("input"), tensor("input"), *_TENSORS, not_bool("input")),
            rule("helpers.where", why="Paddle makes a Python number float64", any_dtype=True),
        ],
        "einsum": rule("paddle.einsum", Condition("it is called", lambda call: call.is_called), any_dtype=True),
        "tensordot": rule("paddle.tensordot(x=a, y=b, axes=dims)", integer("dims")),
        "broadcast_tensors": rule("helpers.broadcast_tensors", UNWRITTEN, any_dtype=True, why="Paddle's wants one dtype"),
        "isin": rule("paddle.isin(x=elements, test_x=test_elements, *, invert)", tensor("elements"), tensor("test_elements"), alike("elements", "test_elements")),
        "linalg.cross": rule("paddle.cross(x=input, y=other, axis=dim|-1)"),
        "linalg.matrix_exp": rule("paddle.linalg.matrix_exp(x=A)", no_gradient("A")),
        "cdist": rule("helpers.cdist"),
        "baddbmm": rule("paddle.baddbmm(input, x=batch1, y=batch2, beta, alpha)", *_REAL),
        "searchsorted": rule("paddle.searchsorted(sorted_sequence, values=input, *, out_int32, right)", tensor("input"), alike("sorted_sequence", "input")),
        "bucketize": rule("paddle.bucketize(x=input, sorted_sequence=boundaries, *, out_int32, right)", tensor("input"), alike("boundaries", "input")),
        "view_as_real": [
            *(rule("paddle.as_real(x=input)", each, any_dtype=True) for each in (no_gradient("input"), CHECKED)),
            rule("helpers.view_as_real", UNWRITTEN, why="Paddle's backward pass refuses a gradient that is not contiguous", any_dtype=True),
        ],
        "var_mean std_mean": rule("helpers.$", _NAMES_A_DIMENSION, _SOME_DIMS),
        "view_as_complex": rule("paddle.as_complex(x=input)"),
        "complex": rule("paddle.complex(real, imag)"),
        "polar": rule("paddle.polar(abs, angle)"),
        "real imag": rule("paddle.$(x=input)", dtype_among("input", *COMPLEX), UNWRITTEN, any_dtype=True),
        "fft.fft fft.ifft fft.rfft fft.irfft": rule("paddle.$(x=input, n, axis=dim, norm)", other_than("norm", None), any_dtype=True),
        "fft.fft2 fft.ifft2 fft.rfft2 fft.irfft2 fft.fftn fft.ifftn fft.rfftn fft.irfftn": rule("paddle.$(x=input, s, axes=dim, norm)", other_than("norm", None), any_dtype=True),
        "fft.fftshift fft.ifftshift": rule("paddle.$(x=input, axes=dim)", any_dtype=True),
        "fft.fftfreq fft.rfftfreq": rule("paddle.$(n, d, *, dtype, device)"),
        "stft": rule("paddle.signal.stft(x=input, n_fft, hop_length, win_length, window, center, pad_mode, normalized, onesided, ~return_complex)", given("return_complex"), literal("return_complex", True), *_REAL),
        "linalg.norm": rule("paddle.linalg.norm(x=input, *, axis=dim, keepdim)", NOT_COMPLEX),
        "linalg.vector_norm": rule("paddle.linalg.vector_norm(x, p=ord, axis=dim, keepdim)", never(COMPLEX, "complex numbers", "x"), other_than("ord", 0), not_rank("x", 0)),
        "linalg.inv linalg.det linalg.cholesky": rule("paddle.$(x=A)"),
        "linalg.solve": rule("paddle.linalg.solve(x=A, y=B)", _NO_BATCH_OF_VECTORS),
        "special.expit": rule("F.sigmoid(x=input)", *_REAL),
    },
)  # fmt: skip

_WRITES = (SAFE_WRITE,)
_IN_PLACE_ARITHMETIC = {"add_": "add_", "sub_": "subtract_", "mul_": "multiply_", "div_": "divide_"}
_METHODS = table(
    "torch.Tensor.",
    {
        "dim ndimension item size element_size is_floating_point is_complex is_contiguous detach cpu cuda float double "
        "half bfloat16 values requires_grad_ pin_memory new_zeros new_ones new_empty index": rule("", any_dtype=True),
        "tolist": rule("", never(frozenset({"bfloat16"}), "bfloat16"), any_dtype=True),
        "nelement": rule("= int({input}.numel())", any_dtype=True),
        "sigmoid": rule("", *_REAL),
        "numpy": rule(".numpy(~force)", UNWRITTEN, any_dtype=True, why=_COPIES),
        "view": [
            rule("", _GIVEN_SIZES, Condition("`verify` has found no fault here", lambda call: not call.has_failed), any_dtype=True),
            rule("helpers.view", _GIVEN_SIZES, why="Paddle's refuses an empty tensor", any_dtype=True),
        ],
        "reshape": rule("", other_than("shape", 0), any_dtype=True, why='to Paddle a 0 means "keep this size"'),
        "permute": rule("", any_dtype=True),
        "view_as reshape_as": rule(".reshape(shape={other}.shape)", any_dtype=True),
        "expand": rule("", UNWRITTEN, any_dtype=True, why=_COPIES),
        "expand_as": rule(".expand(shape={other}.shape)", UNWRITTEN, any_dtype=True, why=_COPIES),
        "repeat": rule("", other_than("repeats", 0), any_dtype=True),
        "contiguous": [rule(".contiguous(~memory_format)", UNWRITTEN, any_dtype=True), rule("helpers.contiguous", any_dtype=True, why="Paddle cuts the receiver from its base")],
        "new": rule("helpers.new", UNWRITTEN),
        "triu_ tril_": rule(".$(diagonal)", *_WRITES, no_gradient("input")),
        "unfold": [
            rule(".unfold(axis=dimension, size, step)", UNWRITTEN, _HAS_DIMS, no_gradient("input")),
            rule("helpers.unfold", UNWRITTEN, _HAS_DIMS, why="Paddle's gradient is wrong where windows overlap"),
        ],
        "where": rule("helpers.where_method", any_dtype=True, why="in Paddle the receiver is the condition"),
        **{
            name: [
                rule(f".{name}()", no_gradient("input"), any_dtype=True),
                rule(f".detach().{name}()", any_dtype=True, why=_CUTS_GRADIENT),
            ]
            for name in _INTEGER_DTYPES
        },
        "to": [
            rule("", _ONLY_MOVES, _TO_FLOATING, any_dtype=True),
            rule(".detach().to(dtype)", given("dtype"), of_kind("dtype", DTYPE, "a dtype"), any_dtype=True, why=_CUTS_GRADIENT),
            rule("helpers.to", why=_CUTS_GRADIENT, any_dtype=True),
        ],
        "type": [
            rule(".astype(dtype)", given("dtype"), of_kind("dtype", DTYPE, "a dtype"), _TO_FLOATING, any_dtype=True),
            *(rule(f".detach().cpu().{name.lower()}(~dtype)" if name != "Float" else ".cpu().float(~dtype)", _names(f"{name}Tensor"), any_dtype=True) for name in ("Float", "Long", "Int", "Bool")),
            rule("helpers.to", given("dtype"), of_kind("dtype", DTYPE, "a dtype"), any_dtype=True),
        ],
        "type_as": rule("", any_dtype=True),
        "new_full": rule(".new_full(size, fill_value, *, dtype, device, requires_grad)"),
        "new_tensor": rule("helpers.new_tensor", any_dtype=True),
        "backward": rule(".backward(grad_tensor=gradient, retain_graph)"),
        "register_hook": rule("", CHECKED),
        "copy_": [
            rule(".copy_(other, *, non_blocking)", *_WRITES, CHECKED, no_gradient("input"), no_gradient("other"), *_TENSORS, _SAME_SHAPE, any_dtype=True),
            rule("helpers.copy_", *_WRITES, why="Paddle's takes the source's shape, and passes no gradient", any_dtype=True),
        ],
        "zero_": [rule("", *_WRITES, no_gradient("input"), CHECKED), rule("helpers.copy_(input, other=0)", *_WRITES)],
        "fill_": [rule(".fill_(value)", *_WRITES, not_tensor("value"), no_gradient("input")), rule("helpers.copy_(input, other=value)", *_WRITES)],
        "uniform_": [rule(".uniform_(min=from_, max=to)", *_WRITES), rule("", *_WRITES, Condition("it has no keyword", lambda call: not call.keywords))],
        "normal_": rule(".normal_(mean, std)", *_WRITES),
        "clamp_ clip_": rule(".clip_(min, max)", *_WRITES, *_REAL, not_tensor("min"), not_tensor("max")),
        "masked_fill_": rule(".masked_fill_(mask, value)", *_WRITES, not_tensor("value")),
        "scatter_": rule("helpers.scatter_", *_WRITES, not_rank("index", 0)),
        "scatter_add_": rule(".scatter_add_(dim, index, src)", *_WRITES, not_bool("input"), not_rank("index", 0)),
        "index_add_": [
            rule(".index_add_(index, axis=dim, value=source, alpha)", *_WRITES, not_bool("input"), not_rank("index", 0), _HAS_DIMS),
            rule("helpers.index_add_", *_WRITES, _HAS_DIMS, why="Paddle has no kernel for complex numbers, masks or small integers", any_dtype=True),
        ],
        "lerp_": rule(".lerp_(y=end, weight)", *_WRITES, no_gradient("weight"), _HAS_DIMS),
        "exp_ sqrt_ tanh_ sigmoid_ floor_ neg_ abs_ log_": rule("", *_WRITES, *_REAL),
        "relu_": rule("F.relu_(x=input)", *_WRITES, *_REAL),
        "unsqueeze_": rule(".unsqueeze_(axis=dim)", no_gradient("input")),
        "squeeze_": rule(".squeeze_(axis=dim)", no_gradient("input"), integer("dim")),
        **{
            name: [
                rule(f".{paddles}(y=other)", *_WRITES, floating("input"), floating("other"), *_TENSORS, dtype_among("input", "float32"), dtype_among("other", "float32")),
                rule(f"helpers.{name}", *_WRITES, why="Paddle's takes no number, and changes the tensor's dtype"),
            ]
            for name, paddles in _IN_PLACE_ARITHMETIC.items()
        },
        "addcmul_ addcdiv_": rule("helpers.$", *_WRITES),
    },
)  # fmt: skip

_SHARED = table("", _BOTH)
RULES = {
    **{f"torch.{name}": tuple(r._replace(write=r.write.replace("@", "paddle.")) for r in rules) for name, rules in _SHARED.items()},
    **{f"torch.Tensor.{name}": tuple(map(_as_method, rules)) for name, rules in _SHARED.items()},
    **_FUNCTIONS,
    **_METHODS,
}
