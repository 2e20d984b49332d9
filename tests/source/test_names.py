from paddleport.source import Use, convert_source

from .checks import blocks, convert_body, lines


@lines("""
    torch.zeros(2, n, dtype=torch.long)  ->  rt.zeros(2, n, dtype=paddle.int64)
    torch.ones(*shape)  ->  rt.ones(*shape)
    torch.ones(2, **options)  ->  rt.ones(2, **options)
    torch.ones(2, requires_grad=True)  ->  rt.ones(2, requires_grad=True)
    make = torch.zeros  ->  make = rt.zeros
    torch.nn.modules.Linear.forward(self, x)  ->  rt.nn.modules.Linear.forward(self, x)
    F.pad(x, (1, 1)), nn.Linear(1, 2)
    getattr(torch, name)  ->  getattr(rt, name)
    torch.rfft(x)  ->  rt.rfft(x)
    torch.__name__  ->  rt.name_of(rt)
    isinstance(x, (list, torch.Tensor))  ->  isinstance(x, (list, paddle.Tensor))
    torch.Tensor([1]), torch.Tensor.max  ->  rt.Tensor([1]), rt.Tensor.max
    torch.Tensor.extra = f  ->  paddle.Tensor.extra = f
    x: "torch.Tensor | nn.Module" = "torch.Tensor"  ->  x: "paddle.Tensor | nn.Module" = "torch.Tensor"
    x: Literal["torch.Tensor"]
    Maybe = Optional["torch.Tensor"]  ->  Maybe = Optional["paddle.Tensor"]
    lambda torch: torch.rand(1)
    [torch.rand(1) for torch in torch.rand(2)]  ->  [torch.rand(1) for torch in rt.rand(2)]
    self.torch.rand(torch=1)
    é = "最大🙂"; torch.rand(é)  ->  é = "最大🙂"; rt.rand(é)
    f"{torch.rand(1)=} {torch.rand(2) = :>9} {x=}"  ->  f"torch.rand(1)={rt.rand(1)!r} torch.rand(2) = {rt.rand(2) :>9} {x=}"
    """)  # noqa: E501
def test_names(before, after):
    assert convert_body(before) == after


@blocks("""
    class Config:
        torch = torch.rand(1)
        def method(self, default=torch.rand):
            return torch.rand(2)
    ----
    class Config:
        torch = rt.rand(1)
        def method(self, default=torch.rand):
            return rt.rand(2)
    ====
    def outer(torch):
        def inner():
            global torch
            return torch.rand(1)
        return lambda: torch.rand(2)
    ----
    def outer(torch):
        def inner():
            global torch
            return rt.rand(1)
        return lambda: torch.rand(2)
    ====
    y = (torch  # the library
         .rand(1))
    ----
    # the library
    y = (rt.rand(1))
    ====
    @torch.fx.node.has_side_effect
    def f(x):
        return isinstance(x, torch.fx.GraphModule)
    ----
    # TODO(paddleport): torch.fx.node.has_side_effect
    @rt.unsupported("torch.fx.node.has_side_effect").as_decorator
    def f(x):
        # TODO(paddleport): torch.fx.GraphModule
        return isinstance(x, rt.unsupported("torch.fx.GraphModule"))
    """)
def test_scopes_and_layout(before, after):
    assert convert_body(before) == after


def test_uses_are_reported_by_character_column():
    uses = convert_source("import torch\n'é'; torch.rand(1).view(1); torch.qint8\n").uses
    assert uses[:2] == [Use("torch.rand", "runtime", 2, 6), Use("torch.Tensor.view", "paddle", 2, 20)]
    assert uses[2][:4] == ("torch.qint8", "marked", 2, 29)
    assert "quantized" in uses[2].reason
