"""Calls that run on the engine and on Paddle, each for every dtype and for several layouts of its operands.

`x` and `y` have one dtype and shape, `m` is a mask of that shape, and `C` is `paddle._C_ops`. `ints` makes an index.
In the MIXED calls, `y` also takes every other dtype.
TIES run once.
"""

import itertools


def each(names, *forms):
    return [form.replace("NAME", name) for name in names.split() for form in forms]


def everywhere(names, arguments=""):
    return each(names, f"C.NAME(x, {arguments})", f"paddle.NAME(x, {arguments})", f"x.NAME({arguments})")


def public(names, *arguments):
    """As a function with the first arguments, and as a method with each."""
    return each(names, f"paddle.NAME(x, {arguments[0]})", *(f"x.NAME({given})" for given in arguments))


_COMPARISONS = "equal not_equal less_than less_equal greater_than greater_equal"
_BINARY = f"add subtract multiply divide floor_divide remainder maximum minimum {_COMPARISONS}"
_BINARY += " logical_and logical_or logical_xor"
_BITWISE = "bitwise_and bitwise_or bitwise_xor"
_OPERATORS = "add sub mul truediv div floordiv mod pow matmul and or xor"
_RELATIONS = "eq ne lt le gt ge"
_NUMBERS = ("True", "2", "-3", "0", "2.5", "1 + 2j", "np.float32(2.5)", "np.float64(2.5)", "np.int64(2)", "None")

ELEMENTWISE = [
    *everywhere("sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh sqrt rsqrt reciprocal sigmoid erf lgamma"),
    *everywhere("exp expm1 log log2 log10 log1p abs conj square floor ceil trunc sign angle isnan isfinite isinf"),
    *everywhere("logical_not bitwise_not"),
    *everywhere(f"{_BINARY} copysign nextafter", "y"),
    *each(f"{_BITWISE} elementwise_pow atan2 complex add_ subtract_ multiply_ divide_", "C.NAME(x, y)"),
    *each("bitwise_left_shift bitwise_right_shift", "C.NAME(x, paddle.ones_like(x), True)"),
    *each("scale scale_", "C.NAME(x, 2.0, 1.0, True)", "C.NAME(x, 0.5, -0.0, True)", "C.NAME(x, 3, 2, False)"),
    *each("clip clip_", "C.NAME(x, -1.0, 2.0)", "C.NAME(x, 2, 1)"),
    *public("clip", "-1, 2", "min=0.5", "max=1", ""),
    *everywhere("pow", "2"),
    *public("pow", "y", "0.5", "-1", "'a'"),
    *everywhere("round", "0"),
    *public("neg", ""),
    *("paddle.complex(x, y)", "x.add(1)", "x.equal(x + 1e-16)"),
]

ACTIVATIONS = [
    *each("relu silu hardswish", "C.NAME(x)"),
    *each("leaky_relu elu mish", "C.NAME(x, 0.7)"),
    *each("hardtanh thresholded_relu softplus", "C.NAME(x, 0.5, 2.0)"),
    *("C.gelu(x, False)", "C.gelu(x, True)", "C.softmax(x, -1)", "C.softmax(x * 40, 0)"),
    *("C.log_softmax(x, -1)", "C.log_softmax(x * 40, 0)"),
    *("C.layer_norm(x, None, None, 0.5, 1)", "C.layer_norm(x, None, None, 1e-5, 0)"),
    *("C.layer_norm(x, y[0], y[1], 1e-5, 1)", "C.layer_norm(x, None, None, 1e-3, 1)"),
]

OPERATORS = [
    *each(f"{_OPERATORS} {_RELATIONS}", "x.__NAME__(y)", *(f"x.__NAME__({number})" for number in _NUMBERS)),
    *each(_OPERATORS, "x.__rNAME__(y)", *(f"x.__rNAME__({number})" for number in _NUMBERS)),
    *each("lshift rshift", "x.__NAME__(1)", "x.__NAME__(1.0)", "x.__NAME__(paddle.ones_like(x))"),
    *each("rlshift rrshift", "paddle.ones_like(x).__NAME__(5)", "x.__NAME__(1.0)"),
    *each("neg pos abs invert float int index complex bool len", "x.__NAME__()", "x.flatten()[1].__NAME__()"),
    *("x + y.numpy()", "y.numpy() * x", "x + (2**60 + 1)", "x * (2**24 + 1)", "x == 2**53 + 1", "x + x[:1, :2]"),
]

MIXED = [
    *each("+ - * / // % ** < == &", "x NAME y", "x NAME y[1, 0]", "x[1, 0] NAME y", "x[0, 0] NAME y[1, 0]"),
    *each(f"{_BINARY} atan2 complex copysign nextafter add_", "C.NAME(x, y)", "C.NAME(x, y[1, 0])"),
    *("C.cast(x, y.dtype)", "x.astype(y.dtype)", "x.type_as(y)", "x.to(y)", "x.to(y.dtype)", "x.view(y.dtype)"),
    *("paddle.concat([x, y])", "paddle.stack([x, y])", "paddle.where(m, x, y)", "x @ y.T", "x.copy_(y)"),
    *("x.sum(dtype=y.dtype)", "x.mean(dtype=y.dtype)", "x.__setitem__(0, y[1])", "x[y[0, :1]]"),
    "paddle.to_tensor(x.numpy(), y.dtype)",
]

CREATION = [
    *each("0 1 -3 2.5 True 1+2j 2**53+1", "C.full(x.shape, NAME, x.dtype, x.place)", "C.fill_(x, NAME)"),
    *each("3 2.5 True 1+2j 2**53+1", "paddle.full(x.shape, NAME)", "paddle.full(x.shape, NAME, x.dtype)"),
    *each("3 2.5 True 2**53+1", "paddle.full_like(x, NAME)"),
    *("paddle.full([2], x.flatten()[0])", "paddle.full([-1], 1)", "paddle.full([2], None)"),
    *each("zeros ones", "paddle.NAME(x.shape, x.dtype)", "paddle.NAME(2, 3)", "paddle.NAME([2], dtype=float)"),
    *each("zeros ones", "paddle.NAME_like(x)", "paddle.NAME_like(x, 'int32')", "x.new_NAME(2, 0)"),
    *each("zeros ones", "x.new_NAME([2], dtype='int32', device='cpu')", "x.new_NAME(size=[2])"),
    *each("C.empty(x.shape,x.dtype,x.place) paddle.empty(x.shape,x.dtype) paddle.empty_like(x)", "form(NAME)"),
    *("form(x.new_empty(2))", "paddle.eye(2, 3, x.dtype)", "paddle.eye(0)", "paddle.linspace(0, 9, 4, x.dtype)"),
    *each("5 0 -2 2,9,3 9,2,-3 2,1 0,1,0.25 1,1.3,0.1 1,2,0", "paddle.arange(NAME)"),
    "paddle.arange(1, 5, dtype=x.dtype)",
    "C.arange(*(paddle.full([], n, x.dtype) for n in (1, 8, 3)), x.dtype, x.place)",
    *each("x x.numpy() x.tolist() [x,y] [[1],[2,3]] None np.float64(1) np.int32(1)", "paddle.to_tensor(NAME)"),
    *("paddle.Tensor(x.numpy(), x.place, False, False, None, True)", "paddle.from_dlpack(x.numpy().T)"),
    "paddle.Tensor(x.numpy().copy(), paddle.CPUPlace(), False, True)",
    *("C.assign(x)", "paddle.assign(x)", "paddle.assign(y, x)", "C.assign_out_(y, x)", "x.copy_(y)", "x.copy_(3)"),
    "form(C.uniform(x.shape, x.dtype, 0.0, 1.0, 0, x.place))",
    "form(C.gaussian(x.shape, 0.0, 1.0, 0, x.dtype, x.place))",
    *("C.randint(4, 5, [2], x.dtype, x.place)", "C.randperm(1, x.dtype, x.place)"),
    *("paddle.randint(4, 5, x.shape, x.dtype)", "C.argsort(paddle.randperm(5, x.dtype), 0, False, True)[0]"),
]

CONVERSIONS = [
    *each("bool char byte short int long half float double cfloat cdouble", "x.NAME()"),
    *each("clone cpu contiguous dim ndimension element_size tolist item detach numpy", "x.NAME()"),
    *each("is_sparse() is_sparse_coo() is_sparse_csr() detach_() requires_grad_(False) is_contiguous()", "x.NAME"),
    *each("clone contiguous float to", "x.NAME(memory_format=1)"),
    *each("T mT ndim shape size() size(-1) itemsize data grad device is_leaf is_cuda requires_grad", "x.NAME"),
    *("x.to('cpu')", "x.to('cpu', 'int32')", "x.to(x.dtype, copy=True)", "x.to(dtype='float64')", "x.to()", "x.to(0)"),
    *("x.to(device=x.device, non_blocking=True)", "int(x.size)", "f'{x:.2f}'", "copy.deepcopy(x)", "np.array(x)"),
    *public("is_complex is_floating_point", ""),
    *public("cast", "'float64'"),
    *("paddle.is_tensor(x)", "paddle.is_tensor(1)", "str(x.dtype)", "repr(x.shape[1:] + (1,))", "x.shape == (2, 3)"),
    *each("min max eps tiny bits", "paddle.finfo(x.dtype).NAME"),
    *each("min max bits", "paddle.iinfo(x.dtype).NAME"),
]

VIEWS = [
    *each("[-1] [3,2] [0,3] [3,0] [1,2,1,3] [] [1] [4] [-1,-1] [0,-1] [2,3]", "C.reshape(x, NAME)", "x.view(NAME)"),
    *each("[-1] [3,2] [0,3] [] [4]", "C.view_shape(x, NAME)"),
    *public("reshape", "x.shape", "3, -1", "-1", "shape=[6]"),
    *public("view", "[6]", "3, 2", "size=[6]", "x.dtype"),
    *public("flatten", "", "1", "1, 0", "start_dim=0, end_dim=1", "2"),
    *public("unflatten", "1, [1, 3]", "-1, (3, -1)", "dim=0, sizes=[2, 1]", "0, [5]"),
    *public("squeeze", "", "0", "()", "dim=-1", "5", "dim=(0, 1)"),
    *public("unsqueeze", "0", "-1", "dim=1", "[0, 2]", "4"),
    *("C.squeeze(x[None, :1], [0])", "C.unsqueeze(x, [0, 1])", "x[:1].squeeze()", "x[:1].squeeze(0, 1)"),
    *everywhere("transpose", "[1, 0]"),
    *public("transpose swapaxes", "0, 1", "-1, -1", "0, 2"),
    *("x.transpose(dim0=0, dim1=1)", "x.transpose([0, 0])", "x.transpose([0])", "C.transpose(x, [])"),
    *public("permute", "[1, 0]", "-1, 0", "dims=(1, 0)", "0"),
    *public("t", ""),
    *public("moveaxis", "0, -1", "[0, 1], [1, 0]"),
    *public("diagonal", "", "1", "-1, 1, 0", "5"),
    *public("unbind unstack", "", "-1", "2"),
    *public("as_real as_complex real imag", ""),
    *(
        "paddle.as_complex(x[:, :2].clone())",
        "x[:, :2].clone().as_complex()",
        "x.unbind(dim=1)",
        "C.view_dtype(x, paddle.uint8)",
    ),
    *("paddle.slice(x, [1], [1], [5])", "paddle.slice(x, [0, 1], [0, -2], [1, -1])"),
    *each("C.as_strided paddle.as_strided", "NAME(x, [2, 2], [1, 2], x.itemsize)"),
]

_INDICES = "0 -1 5 (0,1) (0,1,2) None ... (...,None) (None,0) (0,None) slice(1,None) (slice(None),slice(0,9,2)) ()"
_INDICES += " slice(None,None,-1) slice(2,1) (slice(None),1) [1,0] ints([1,-1]) ints(1) m m[:,0] (...,ints([[2],[0]]))"
_INDICES += " (ints([0,1]),ints([2,0])) (0,ints([2,0])) 1.5 slice(ints(1),None) np.int64(1)"
SUBSCRIPTS = [
    *each(_INDICES, "x.__getitem__(NAME)", "x.__setitem__(NAME, 1)"),
    *each("2.5 True 1+2j y[1] y[1,0] y y[:1] y[:,0] [1,0,1] y.numpy()[0]", "x.__setitem__(0, NAME)"),
    *("x._getitem_dygraph((0, None))", "x._setitem_dygraph(1, 2.0)", "x.__setitem__(ints([1, 0]), y)"),
]

REARRANGING = [
    *each(
        "concat stack", "C.NAME([x, y], 0)", "paddle.NAME([x, y], -1)", "paddle.NAME((x,), 3)", "C.NAME([x, y.T], 0)"
    ),
    *("paddle.add_n([x, y])", "C.add_n([x, y, y])"),
    *each("[2,2,3] [2,-1,-1] [0,2,3] [4,3] [3] [-1,2,3]", "C.expand(x, NAME)"),
    *public("expand", "[2, 2, 3]", "2, -1, 3", "[]", "size=[1, 2, 3]"),
    *everywhere("tile", "[2, 1, 2]"),
    *("x.repeat(2, 1)", "x.repeat([2])", "x.repeat(0, 1)", "x.repeat(-1, 1)", "x.repeat(repeats=(1, 2))"),
    *public("split", "2", "3, 1", "[1, 2], -1", "2, 1", "[1, 1], 1", "1, dim=0"),
    *("paddle.broadcast_tensors([x, y[:1]])", "paddle.broadcast_tensors([x, m])", "C.pad(x, [1, 0, 0, 2], 1.5)"),
    *public("repeat_interleave", "ints([2, 0, 1]), 1"),
    *everywhere("flip", "[0, -1]"),
    *("x.flip(1)", "x.flip(dims=[0])", "x.flip(2)", "x.flip([])"),
    *everywhere("roll", "[1, -4], [0, 1]"),
    *("x.roll(2)", "x.roll(1, dims=-1)", "x.roll([1, 2], 0)", "x.roll(1, 2)", "C.roll(x, [1], [])"),
    *everywhere("tril triu", "1"),
    *("C.diag(x, 1, 0.0)", "C.diag(x.flatten(), -1, 0.0)", "C.diag_embed(x, 1, -2, -1)", "C.diag_embed(x, -1, 2, 0)"),
]

_AXES = ("", "0", "-1", "[0, 1]", "[]", "2", "[0, 0]", "dim=1", "dim=(0,), keepdim=True")
REDUCTIONS = [
    *each("0,0.0,False,False -1,0.0,True,False 0,0.0,True,True", "C.p_norm(x, 2.0, NAME)"),
    *public("sum mean max min amax amin all any prod", *_AXES),
    *each("mean max min amax amin all any", "C.NAME(x, [1], True)", "x.NAME(1, True)"),
    *("C.sum(x, [0], None, True)", "x.sum(1, True)", "C.prod(x, [1], True, False)", "C.prod(x, [], False, True)"),
    *public("argmax argmin", "", "1", "0, True", "dim=-1", "2"),
    *("C.cumsum(x, 1, False, False, False)", "C.cumprod(x, 0, False, False)"),
    *("C.logcumsumexp(x, -1, False, False, False)",),
    *public("cumsum", "", "-1", "0, 'float64'", "2"),
    *public("cumprod cummax cummin", "-1"),
    *each("cummax cummin", "C.NAME(x, 0, paddle.int64)"),
    *("paddle.diff(x.flatten())", "x.flatten().diff()"),
]

_PLACES = "ints([[2, 0], [1, 1]])"
GATHERING = [
    *each("ints([2,0,2]),1 ints([1]),0 ints(1),0 ints([]),1 ints([-1]),0 x,0", "C.gather(x, NAME)"),
    *(f"C.take_along_axis(x, {_PLACES}, 1)", "C.take_along_axis(x, ints([[1, -1, 0]]), 0)"),
    *each("assign add mul amax amin", f"C.put_along_axis(x, {_PLACES}, y[:, :2], 1, 'NAME', True)"),
    *public("gather index_select", "ints([2, 0]), 1", "ints([1])", f"1, {_PLACES}"),
    *(f"paddle.take_along_axis(x, {_PLACES}, 1, False)", "C.embedding(ints([[1], [0]]), x, -1, False)"),
    f"paddle.put_along_axis(x, {_PLACES}, y[:, :2], 1, 'add', broadcast=False)",
    f"C.put_along_axis_(x, {_PLACES}, y[:, :2], 1, 'assign', True)",
    *("C.index_add(x, ints([1, 1]), y, 0)", "C.index_add(x, ints([2, 0, 0]), y, -1)"),
    *public("index_add", "ints([1, 1]), 0, y", "0, ints([0, 1]), y", "0, ints([0, 0]), source=y, alpha=2"),
    *("C.where(m, x, y)", "paddle.where(m, x, y[:1])", "m.where(x, y)", "x.where(m, y)", "C.masked_select(x, m)"),
    *("C.masked_fill(x, m, y[0, 0])", "C.nonzero(x)"),
    *public("masked_fill", "m, 2", "m[:1], -1.5", "m, y[0, 0]", "m, True", "y, 1", "m[None], 0", "mask=m, value=1"),
    *public("nonzero", ""),
    "C.bincount(paddle.ones_like(x).flatten(), None, 4)",
]

# Long rows with many equal elements. The second defeats quicksort, so that it falls back on a heap.
_TIED = "ints(np.random.RandomState(0).randint(0,9,(5,200))) ints(np.r_[0:600,600:0:-1]//2)"
TIES = [
    *each(_TIED, "C.argsort(NAME, -1, False, False)", "C.argsort(NAME, -1, True, False)"),
    "C.kthvalue(ints(np.r_[0:150, 150:0:-1] // 2), 200, -1, False)",
    *(call for k in (1, 3, 40, 200) for call in each(_TIED, f"C.kthvalue(NAME, {k}, -1, False)")),
    *(
        call
        for options in itertools.product((1, 3, 40, 200), [-1], (False, True), (False, True))
        for call in each(_TIED, f"C.topk(NAME, *{options})")
    ),
]

ORDERING = [
    *each("0,False,False -1,True,False 1,True,True 2,False,True", "C.argsort(x, NAME)"),
    *each("True False", "C.argsort(x.tile([1, 9]), 1, NAME, True)", "C.argsort(x.tile([1, 5]), 1, NAME, False)"),
    *public("topk", "2", "1, 0, False", "0", "4"),
    *("C.topk(x, 3, -1, True, True)", "C.kthvalue(x, 3, -1, False)", "C.searchsorted(y[0, :2], x, True, False)"),
    *public("kthvalue", "2", "1, 0, True", "4"),
    *each("True False", "paddle.searchsorted(C.argsort(x, -1, False, True)[0], y, right=NAME)"),
]

PRODUCTS = [
    *("C.matmul(x, y, False, True)", "C.matmul(x, y, True, False)", "C.matmul(x, y, False, False)"),
    *public("matmul", "y.T", "y[0]", "y.T[None]"),
    *("x.__matmul__(y.T)", "x[0] @ y[0]", "x[:, :0] @ y.T[:0]", "x.__rmatmul__(y.T)"),
    "C.cross(x, y, -1)",
    *public("cross", "y, 1", "y, 0"),
    *each(
        "'backward',True 'backward',False 'ortho',True 'forward',True 'forward',False",
        "C.fft_c2c(x, [0, 1], NAME)",
        "C.fft_r2c(x, [0, 1], NAME, True)",
        "C.fft_c2r(x, [0, 1], NAME, 4)",
    ),
]

PLAIN = [
    *ELEMENTWISE,
    *ACTIVATIONS,
    *OPERATORS,
    *CREATION,
    *CONVERSIONS,
    *VIEWS,
    *SUBSCRIPTS,
    *REARRANGING,
    *REDUCTIONS,
    *GATHERING,
    *ORDERING,
    *PRODUCTS,
]
