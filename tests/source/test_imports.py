from paddleport.source import ModuleContext, convert_source

from .checks import blocks, convert, without_reasons


@blocks("""
    import torch  # for tensors
    x = torch.is_tensor(2) + torch.rand(2)
    ----
    import paddleport_rt as rt
    import paddle  # for tensors
    x = paddle.is_tensor(2) + rt.rand(2)
    ====
    import torch
    x = torch.is_tensor(2).half_open()
    ----
    import paddleport_rt  # noqa: F401 (adds torch's methods to Paddle's tensor)
    import paddle
    x = paddle.is_tensor(2).half_open()
    ====
    import os, torch as th; y = th.rand(1)
    ----
    import paddleport_rt as rt; import os; y = rt.rand(1)
    ====
    import torch
    import torch.nn  # layers
    import torch.linalg
    torch.nn.ReLU()
    ----
    import paddleport_rt as rt
    # layers
    rt.nn.ReLU()
    ====
    import torch.nn.functional as F
    from torch.nn import (
        Linear,  # dense
        ReLU as Act,
    )
    ----
    import paddleport_rt.nn.functional as F
    from paddleport_rt.nn import (
        Linear,  # dense
        ReLU as Act,
    )
    ====
    from torch import Tensor, cat, long  # three kinds
    def f(x: Tensor):
        return cat([x, Tensor([1])]).to(long)
    ----
    import paddleport_rt as rt
    from paddle import Tensor, int64 as long
    from paddleport_rt import cat  # three kinds
    def f(x: Tensor):
        return rt.method.to(cat([x, rt.Tensor([1])]), long)
    ====
    def f():
        import torch
        return torch.rand(1)
    ----
    def f():
        import paddleport_rt as rt
        return rt.rand(1)
    ====
    '''Doc.'''
    from __future__ import annotations
    def f(x, exact):
        y = x.max(1)
        if exact:
            import torch
            return torch.rand(1)
    ----
    '''Doc.'''
    from __future__ import annotations

    import paddleport_rt as rt
    def f(x, exact):
        y = rt.method.max(x, 1)
        if exact:
            return rt.rand(1)
    ====
    try:
        import torch
    except ImportError:
        torch = None
    ok = torch is not None and torch.rand(1)
    ----
    try:
        import paddleport_rt as rt
        import paddleport_rt as torch
    except ImportError:
        torch = None
    ok = torch is not None and rt.rand(1)
    ====
    import torch
    layer = eval("torch.nn." + name)(torch.rand(1))
    ----
    import paddleport_rt as rt
    import paddleport_rt as torch
    layer = eval(rt.for_eval("torch.nn." + name))(rt.rand(1))
    ====
    import torch
    def f(rt, paddle):
        return torch.rand(rt), torch.is_tensor(paddle)
    ----
    import paddleport_rt
    import paddle as pp
    def f(rt, paddle):
        return paddleport_rt.rand(rt), pp.is_tensor(paddle)
    ====
    def load():
        global torch
        import torch
    def use():
        return torch.rand(1)
    ----
    import paddleport_rt as rt


    def load():
        global torch
    def use():
        return rt.rand(1)
    ====
    from torch import *
    from torch.nn.functional import *
    y = relu(flipud(x)), len(x)
    ----
    import paddleport_rt as rt
    from paddleport_rt import *
    from paddleport_rt.nn.functional import *
    y = relu(rt.flipud(x)), len(x)
    ====
    from torch._six import inf
    from torch import rfft
    ----
    from paddleport_rt._six import inf
    from paddleport_rt import rfft
    ====
    import importlib
    nn = importlib.import_module("torch.nn")
    other = importlib.import_module("torchy")
    ----
    import importlib
    nn = importlib.import_module("paddleport_rt.nn")
    other = importlib.import_module("torchy")
    ====
    import paddleport_rt as rt
    import paddle
    import torch
    y = rt.method.max(x, 1), rt.at(x)[0], torch.ones(1), torch.rand(1), paddle.ones(1).max(0)
    rt.update(table)[key] += rt.rand(1).sum()
    ----
    import paddleport_rt as rt
    import paddle
    y = rt.method.max(x, 1), rt.at(x)[0], rt.ones(1), rt.rand(1), rt.max(paddle.ones(1), 0)
    rt.update(table)[key] += rt.rand(1).sum()
    ====
    import paddle
    y = paddle.ones([2]).max(0), x.max(1), "torch"
    ====
    from . import torch_utils
    from .torch import helper
    import torchy
    y = x.max(1)
    """)
def test_imports(before, after):
    assert convert(before) == after


@blocks("""
    from timm.layers import DropPath, Mlp
    ----
    import paddleport_rt as rt
    # TODO(paddleport): timm.layers
    DropPath = Mlp = rt.unsupported("timm.layers")
    ====
    import torch
    try:
        from apex import amp
    except ImportError:
        amp = None
    ----
    import paddleport_rt as rt
    try:
        # TODO(paddleport): apex
        raise rt.unsupported("apex").as_import_error()
    except ImportError:
        amp = None
    ====
    import torch
    table = {
        "a": 1,
        "b": torch.quint8,
    }
    text = f'''
    {torch.qint8}''', f"{torch.qint32}"
    y = 1 + \\
        torch.qint8
    ----
    import paddleport_rt as rt
    table = {
        "a": 1,
        # TODO(paddleport): torch.quint8
        "b": rt.unsupported("torch.quint8"),
    }
    # TODO(paddleport): torch.qint8
    # TODO(paddleport): torch.qint32
    text = f'''
    {rt.unsupported("torch.qint8")}''', f"{rt.unsupported('torch.qint32')}"
    # TODO(paddleport): torch.qint8
    y = 1 + \\
        rt.unsupported("torch.qint8")
    """)
def test_marks(before, after):
    assert without_reasons(convert(before)) == after


@blocks("""
    import torch
    a = torch.rand(1).max(0)  # paddleport: skip
    b = torch.rand(1), "# paddleport: skip"
    ----
    import torch
    import paddleport_rt as rt
    a = torch.rand(1).max(0)  # paddleport: skip
    b = rt.rand(1), "# paddleport: skip"
    ====
    from torch import nn  # paddleport: skip
    layer = nn.ReLU()
    ----
    from torch import nn  # paddleport: skip
    import paddleport_rt as rt
    layer = rt.nn.ReLU()
    ====
    '''Compares with torch.'''
    # paddleport: skip
    import torch
    torch.rand(1)
    """)
def test_skip_comments(before, after):
    assert convert(before) == after


def test_kept_packages_are_left_alone():
    text = "import timm\nimport torchvision\ntimm.create_model(torchvision.x)\n"
    assert convert_source(text, ModuleContext(left_alone=frozenset({"timm", "torchvision"}))).text == text
