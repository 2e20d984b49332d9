import importlib
import importlib.metadata

import numpy as np
import paddle
import paddleport_rt as rt
import paddleport_rt.nn.functional as F
from paddleport_rt import nn


def unknown(x, y, masks, totals):
    x = rt.iadd(x, y)
    rt.at(x)[0] = 7.0
    rt.update(totals)["sum"] += rt.method.sum(x)
    return rt.method.max(x, 1), rt.method.argmax(x, 1), rt.attr.real(x), {rt.attr.shape(x): 1}[(2, 3)], masks[0] / masks[1]


def marked():
    # TODO(paddleport): torch.fx.symbolic_trace: it works on torch's own graph format; capture the model with paddle.jit.to_static and paddle.jit.save
    return rt.unsupported("torch.fx.symbolic_trace", "it works on torch's own graph format; capture the model with paddle.jit.to_static and paddle.jit.save")(nn.ReLU())


x = rt.arange(6.0).reshape(2, 3)
index = rt.tensor([[1], [0]])
layer = importlib.import_module(rt.module_name("torch" + ".nn")).ReLU()
result = [
    unknown(x.clone(), x, (x > 1, x > -1), {"sum": paddle.zeros(())}),
    rt.cat([x, F.gelu(x)], 1),
    (rt.max(x, 1), rt.gather(x, 1, index), rt.div(x > 1, x > -1), rt.eq(x.float(), 0), index * 2**60),
    (np.clip(rt.for_numpy(x), 0, 1), rt.dtype_str(x.dtype), rt.Tensor([1, 2]), layer(x - 2)),
    rt.package_version("".join("torch")).split("+")[0],
]
