import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

rng = np.random.default_rng(0)


def randn(*shape):
    return torch.from_numpy(rng.standard_normal(shape)).float()


def reseed(model, scale=0.2):
    for name, p in model.named_parameters():
        p.data.copy_(randn(*p.shape) * scale + (1 if p.dim() == 1 and name.endswith("weight") else 0))
    return model

torch.set_default_tensor_type("torch.FloatTensor")
img2mse = lambda x, y: torch.mean((x - y) ** 2)
mse2psnr = lambda x: -10.0 * torch.log(x) / torch.log(torch.Tensor([10.0]))
fns = [lambda x: x]
for freq in 2.0 ** torch.linspace(0.0, 1, steps=2):
    for p_fn in [torch.sin, torch.cos]:
        fns.append(lambda x, p_fn=p_fn, freq=freq: p_fn(x * freq))


class TruncExp(torch.autograd.Function):
    @staticmethod
    @torch.cuda.amp.custom_fwd(cast_inputs=torch.float32)
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return torch.exp(x)

    @staticmethod
    @torch.cuda.amp.custom_bwd
    def backward(ctx, g):
        return g * torch.exp(ctx.saved_tensors[0].clamp(-15, 15))


class Field(nn.Module):
    def __init__(self):
        super().__init__()
        self.planes = nn.ParameterList([nn.Parameter(torch.zeros(1, 2, 5, 5)) for _ in range(3)])
        self.table = nn.Embedding(16, 2)
        self.layers = nn.ModuleList([nn.utils.weight_norm(nn.Linear(23, 8)), nn.Linear(8, 4)])

    def forward(self, x):
        coords = torch.stack([x[..., m] for m in ([0, 1], [0, 2], [1, 2])]).detach().view(3, -1, 1, 2) / 3
        feats = torch.cat([F.grid_sample(p, coords[[i]], align_corners=True).view(-1, *x.shape[:1]) for i, p in enumerate(self.planes)]).T
        cell = torch.floor(x * 1.37).int()
        h = torch.zeros_like(cell)[..., 0].long()
        for i, prime in enumerate([1, 2654435761, 805459861]):
            h ^= cell[..., i].long() * prime
        e = self.table(torch.tensor((1 << 4) - 1).to(h.device) & h)
        return self.layers[1](F.softplus(self.layers[0](torch.cat([fn(x) for fn in fns] + [feats, e], -1)), beta=10))


def get_rays(H, W, K, c2w):
    i, j = torch.meshgrid(torch.linspace(0, W - 1, W), torch.linspace(0, H - 1, H))
    i, j = i.t(), j.t()
    dirs = torch.stack([(i - K[0][2]) / K[0][0], -(j - K[1][2]) / K[1][1], -torch.ones_like(i)], -1)
    rays_d = torch.sum(dirs[..., np.newaxis, :] * c2w[:3, :3], -1)
    return c2w[:3, -1].expand(rays_d.shape), rays_d


def sample_pdf(bins, weights, n):
    pdf = (weights + 1e-5) / torch.sum(weights + 1e-5, -1, keepdim=True)
    cdf = torch.cat([torch.zeros_like(pdf[..., :1]), torch.cumsum(pdf, -1)], -1)
    u = torch.linspace(0.1, 0.9, steps=n).expand(list(cdf.shape[:-1]) + [n]).contiguous()
    inds = torch.searchsorted(cdf, u, right=True)
    inds_g = torch.stack([torch.max(torch.zeros_like(inds - 1), inds - 1), torch.min((cdf.shape[-1] - 1) * torch.ones_like(inds), inds)], -1)
    shape = [inds_g.shape[0], inds_g.shape[1], cdf.shape[-1]]
    cdf_g, bins_g = (torch.gather(v.unsqueeze(1).expand(shape), 2, inds_g) for v in (cdf, bins))
    denom = cdf_g[..., 1] - cdf_g[..., 0]
    denom[denom < 1e-5] = 1
    return bins_g[..., 0] + (u - cdf_g[..., 0]) / denom * (bins_g[..., 1] - bins_g[..., 0])


def composite(o, d, z):
    pts = o[..., None, :] + d[..., None, :] * z[..., :, None]
    flat = torch.reshape(pts, [-1, pts.shape[-1]])
    raw = torch.cat([field(flat[i : i + 50]) for i in range(0, flat.shape[0], 50)], 0).reshape(list(pts.shape[:-1]) + [4])
    dists = torch.cat([z[..., 1:] - z[..., :-1], torch.Tensor([1e10]).expand(z[..., :1].shape)], -1) * torch.norm(d[..., None, :], dim=-1)
    sigma, inside = torch.zeros(pts.shape[:-1]), ~((pts < -2) | (pts > 2)).any(dim=-1)
    sigma[inside] = TruncExp.apply(raw[inside][:, 3])
    alpha = 1.0 - torch.exp(-sigma * dists)
    w = alpha * torch.cumprod(torch.cat([torch.ones((alpha.shape[0], 1)), 1.0 - alpha + 1e-10], -1), -1)[:, :-1]
    return torch.sum(w[..., None] * torch.sigmoid(raw[..., :3]), -2), w


def se3(v):
    m = torch.zeros(4, 4)
    m[0, 1], m[0, 2], m[1, 2] = -v[2], v[1], -v[0]
    m = m - m.T
    m[:3, 3] = v[3:]
    return torch.matrix_exp(m)


field, delta = reseed(Field(), 0.3), nn.Parameter(randn(6) * 0.1)
pose = torch.Tensor([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 2.5], [0, 0, 0, 1]])
K = np.array([[4.0, 0, 2], [0, 4.0, 2], [0, 0, 1]])
opt = torch.optim.RAdam([{"params": field.parameters()}, {"params": delta, "lr": 1e-3}], lr=1e-2)
target, psnrs = randn(4, 4, 3).sigmoid(), []
for step in range(3):
    o, d = get_rays(4, 4, K, se3(delta) @ pose)
    pick = torch.cartesian_prod(torch.arange(4), torch.arange(4))[rng.choice(16, size=[8], replace=False)]
    o, d, y = (v[pick[:, 0], pick[:, 1]] for v in (o, d, target))
    z = torch.linspace(1.0, 4.0, steps=6).expand([8, 6])
    coarse, w = composite(o, d, z)
    z, _ = torch.sort(torch.cat([z, sample_pdf(0.5 * (z[..., 1:] + z[..., :-1]), w[..., 1:-1], 3).detach()], -1), -1)
    fine, w = composite(o, d, z)
    p = randn(5, 3).requires_grad_(True)
    sdf = field(p)[:, 3:]
    normal = torch.autograd.grad(sdf, p, torch.ones_like(sdf, requires_grad=False), create_graph=True)[0]
    loss = img2mse(fine, y) + img2mse(coarse, y) + 0.1 * (torch.linalg.norm(normal, ord=2, dim=-1) - 1).square().mean()
    opt.zero_grad(), loss.backward(), opt.step()
    psnrs.append(mse2psnr(loss).item())
    if step == 1:
        field.planes[0] = nn.Parameter(F.interpolate(field.planes[0].data, size=(7, 7), mode="bilinear", align_corners=True))
result = psnrs, fine, w, delta, field.state_dict(), torch.inverse(se3(delta))
