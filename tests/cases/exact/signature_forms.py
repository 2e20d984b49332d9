"""Defaults that differ from torch's own stubs, and older or rarer ways to pass arguments."""
import torch
import torch.nn.functional as F

x = torch.arange(1.0, 5).view(2, 2) / 5
v, signs, sparse, batch = x[0], torch.tensor([1.0, -1]), x.to_sparse(), x[None]

unreduced = [
    torch.kl_div(x, x),
    torch.cosine_embedding_loss(x, x + 1, signs),
    torch.hinge_embedding_loss(v, signs),
    torch.margin_ranking_loss(v, v * 2, signs),
    torch.triplet_margin_loss(x, x + 1, x * 2),
    torch.binary_cross_entropy_with_logits(x, x),
    torch.ctc_loss(torch.ones(3, 2, 3).log_softmax(2), torch.tensor([[1], [2]]), [3, 3], [1, 1]),
]
scalars_by_position = [
    torch.addmm(2, x, x, x),
    torch.addmm(2, x, 3, x, x),
    x.addmm(2, x, x),
    x.clone().addmm_(1, -2, x, x.t()),
    torch.addmv(2, v, 3, x, v),
    v.clone().addmv_(2, 3, x, v),
    torch.addr(2, x, 3, v, v),
    torch.baddbmm(2, batch, 3, batch, batch),
    torch.addbmm(2, x, 3, batch, batch),
]
by_position = [
    x.norm(2, 0, False, torch.float64),
    x.count_nonzero(0, 1),
    x.hsplit(1, 2),
    F.normalize(x, 2.0, 1, 1e-12, torch.empty(2, 2)),
    torch.tensordot(x, x, 1, torch.empty(2, 2)),
    torch.sparse.softmax(sparse, 1, torch.float64).to_dense(),
]
by_name = [
    torch.sparse.mm(sparse=sparse, dense=x),
    torch.sparse.addmm(input=x, mat1=sparse, mat2=x),
    torch.pow(self=2, exponent=x),
    torch.where(x > 0.5, self=2.0, other=x),
    torch.result_type(scalar=1.0, tensor=signs.long()),
    torch.result_type(scalar1=True, scalar2=1),
    x.new(other=x),
    x.resize_as(tensor=x.flatten()),
]
torch.set_autocast_enabled(device_type="cpu", enabled=True)
torch.backends.cuda.enable_flash_sdp(enabled=False)
switches = torch.is_autocast_enabled("cpu"), torch.backends.cuda.flash_sdp_enabled()
schedule = torch.profiler.schedule(wait=2, warmup=1, active=2, repeat=2, skip_first=3, skip_first_wait=1)
result = unreduced, scalars_by_position, by_position, by_name, switches, [schedule(n).name for n in range(16)]
