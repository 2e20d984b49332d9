"""A mask that drops a NaN or an infinite element leaves it the gradient that torch does: 0 or NaN."""

import math

import torch
import torch.nn.functional as F

ODD = [math.nan, math.inf, -math.inf, 0.0]
POINTWISE = {
    **{"relu": F.relu, "relu6": F.relu6, "elu": F.elu, "selu": F.selu, "celu": F.celu, "gelu": F.gelu, "silu": F.silu},
    **{"mish": F.mish, "hardswish": F.hardswish, "hardsigmoid": F.hardsigmoid, "hardtanh": F.hardtanh},
    **{"leaky_relu": F.leaky_relu, "rrelu": F.rrelu, "softplus": F.softplus, "softsign": F.softsign},
    **{"logsigmoid": F.logsigmoid, "tanhshrink": F.tanhshrink, "hardshrink": F.hardshrink, "softshrink": F.softshrink},
    **{"tanh": torch.tanh, "sigmoid": torch.sigmoid, "exp": torch.exp, "log": torch.log, "sqrt": torch.sqrt},
    **{"logit": torch.logit, "sinc": torch.sinc, "erf": torch.erf, "entr": torch.special.entr},
    "elu 0.5": lambda x: F.elu(x, 0.5),
    "celu 2": lambda x: F.celu(x, 2.0),
    "gelu tanh": lambda x: F.gelu(x, approximate="tanh"),
    "logit eps": lambda x: torch.logit(x, 0.01),
    "threshold": lambda x: F.threshold(x, 0.1, 2.0),
    "prelu": lambda x: F.prelu(x, x.new_tensor([0.2])),
    "xlogy x": lambda x: torch.xlogy(x, 2.0),
    "xlogy y": lambda x: torch.xlogy(2.0, x),
    "xlogy 0": lambda x: torch.xlogy(0.0, x),
    "xlogy at 0": lambda x: torch.xlogy(x, 0.0),
    "xlogy below 0": lambda x: torch.xlogy(x, -1.0),
    "xlogy both": lambda x: torch.xlogy(x, x),
    "xlog1py": lambda x: torch.special.xlog1py(x, x - 1),
}
# torch gives 0 or NaN, as the element falls to its vector instructions or to the loop over what is left.
UNDEFINED_AT_NAN = ("elu", "selu", "celu", "hardswish", "logit eps")
ORDERS = [0.5, 1, 1.5, 2, 3, math.inf, -math.inf, -1]
BY_ROW = {
    **{f"norm {p}": lambda x, p=p: torch.linalg.vector_norm(x, p, 1) for p in ORDERS},
    **{f"normalize {p}": lambda x, p=p: F.normalize(x, p) for p in (1, 2, math.inf)},
    **{f"cdist {p}": lambda x, p=p: torch.cdist(x, x.new_ones(2, 2) * 0.3, p) for p in ORDERS[:6]},
    **{f"pdist {p}": lambda x, p=p: F.pdist(torch.cat([x.new_ones(1, 2) * 0.3, x]), p)[: len(x)] for p in ORDERS[:6]},
    **{f"pairwise {p}": lambda x, p=p: F.pairwise_distance(x, x.new_ones(2), p) for p in (1, 2, math.inf)},
    **{f"matrix {p}": lambda x, p=p: torch.linalg.matrix_norm(x[..., None], p) for p in (1, -1, math.inf, "fro")},
    "amax": lambda x: torch.amax(x, 1),
    "amin": lambda x: x.amin(1),
    "glu": F.glu,
    "glu gate": lambda x: F.glu(x.flip(1)),
    "cosine": lambda x: F.cosine_similarity(x, x.new_ones(1, 2)),
    "softmax": lambda x: x.softmax(1),
    "log_softmax": lambda x: x.log_softmax(1),
    "logsumexp": lambda x: x.logsumexp(1),
    "layer_norm": lambda x: F.layer_norm(x, [2]),
    "rms_norm": lambda x: F.rms_norm(x, [2]),
    "group_norm": lambda x: F.group_norm(x, 1),
    "renorm": lambda x: x.renorm(2, 0, 1.0),
}


def gradient(function, values, dtype, create_graph=False):
    x = torch.tensor(values, dtype=dtype, requires_grad=True)
    kept = function(x)[torch.arange(len(x)) >= len(ODD)]
    return torch.autograd.grad(kept.sum(), x, create_graph=create_graph)[0][: len(ODD) + 1]


result = {}
for dtype in (torch.float32, torch.float64):
    for name, function in POINTWISE.items():
        for count, create_graph in ((1, False), (60, False), (60, True)):
            found = gradient(function, ODD + [0.7] * count, dtype, create_graph)
            result[f"{name} {dtype} {count} {create_graph}"] = found[1:] if name.startswith(UNDEFINED_AT_NAN) else found
    for name, function in BY_ROW.items():
        result[f"{name} {dtype}"] = gradient(function, [[each, 2.0] for each in (*ODD, 0.7)], dtype)

# Each of several largest differences gets the whole gradient of a distance, and a share of a norm's.
tied = torch.tensor([[1.0, -1.0, 0.5], [0.0, 0.0, 0.0], [2.0, 0.0, 2.0]], requires_grad=True)
for p in (0.5, 1, math.inf):
    distances = torch.cdist(tied, tied.detach() * 0, p), F.pdist(tied, p), tied.norm(p, 1)
    odd = torch.tensor([[each, 2.0] for each in ODD])
    result[f"values {p}"] = torch.cdist(odd, odd, p), F.pdist(odd, p), odd.norm(p, 1)
    result[f"ties {p}"] = [torch.autograd.grad(each.sum(), tied) for each in distances]
