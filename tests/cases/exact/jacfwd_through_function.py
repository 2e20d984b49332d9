import torch


class Cube(torch.autograd.Function):
    generate_vmap_rule = True

    @staticmethod
    def forward(x):
        return x**3

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.save_for_backward(*inputs)
        ctx.save_for_forward(*inputs)

    @staticmethod
    def backward(ctx, gradient):
        return gradient * 3 * ctx.saved_tensors[0] ** 2

    @staticmethod
    def jvp(ctx, tangent):
        return tangent * 3 * ctx.saved_tensors[0] ** 2


x = torch.tensor([1.0, 2.0])
result = [
    torch.func.jacfwd(Cube.apply)(x),
    torch.func.jacrev(Cube.apply)(x),
    torch.func.jvp(Cube.apply, (x,), (x,)),
    torch.func.hessian(lambda x: Cube.apply(x).sum())(x),
]
