"""Each rank records what every exchange leaves it with."""

import contextlib
import copy
import datetime
import pickle
from pathlib import Path

import torch
import torch.distributed as dist
import torch.distributed.nn.functional as differentiable
import torch.multiprocessing as mp
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.checkpoint import checkpoint

from tests.support.values import freeze

SIZE = 3


def raises(kind, function, *args, **kwargs):
    try:
        function(*args, **kwargs)
    except kind:
        return True
    return False


def reductions(rank):
    for name in ("SUM", "AVG", "PRODUCT", "MIN", "MAX"):
        value = torch.tensor([1.5, -2.0]) * (rank + 1)
        dist.all_reduce(value, getattr(dist.ReduceOp, name))
        yield value
    for name in ("BAND", "BOR", "BXOR"):
        value = torch.tensor([7 + rank, 2**40 + rank])
        dist.all_reduce(value, getattr(dist.ReduceOp, name))
        yield value
    for dtype in (torch.bool, torch.uint8, torch.int32, torch.half, torch.bfloat16, torch.double, torch.cfloat):
        value = torch.tensor([rank, 0, 2]).to(dtype)
        dist.all_reduce(value)
        yield value
        value = torch.tensor([rank, 0, 2]).to(dtype)
        dist.broadcast(value, 1)
        yield value
    for value in (torch.tensor(rank + 1.0), torch.zeros(0, 3), (torch.arange(6.0).view(2, 3) + rank).t()):
        yield dist.all_reduce(value, async_op=True).wait(), value
    base = torch.arange(6.0).view(2, 3) + rank
    dist.all_reduce(base[1])
    yield base
    dist.reduce(base, 2)
    yield base if rank == 2 else None
    yield raises(ValueError, dist.all_reduce, torch.tensor([1j]), dist.ReduceOp.MAX)


def movements(rank):
    own = torch.arange(6.0).view(3, 2) + 10 * rank
    pieces = [torch.zeros(2, 3) for _ in range(SIZE)]
    dist.all_gather(pieces, own.t().contiguous())
    whole = torch.zeros(9, 2)
    dist.all_gather_into_tensor(whole, own)
    counts = list(torch.zeros(SIZE, dtype=torch.long).unbind())
    dist.gather(torch.tensor(rank + 5), counts if rank == 1 else None, dst=1)
    yield pieces, whole, counts
    part = torch.zeros(2)
    dist.scatter(part, list(own) if rank == 2 else None, src=2)
    yield part
    dist.reduce_scatter(part, list(own.clone()))
    yield part
    dist.reduce_scatter_tensor(part, own.flatten().clone())
    yield part
    swapped = torch.zeros(3, 2)
    dist.all_to_all_single(swapped, own)
    uneven = torch.zeros(3 * rank, 2)
    dist.all_to_all_single(uneven, own, [rank] * 3, [0, 1, 2])
    yield swapped, uneven


def objects(rank):
    own = {"rank": rank, "text": "x" * rank, "tensor": torch.tensor([rank], dtype=torch.int16)}
    gathered, at_first, sent, one = [None] * SIZE, [None] * SIZE, [own, rank], [None]
    dist.all_gather_object(gathered, own)
    dist.gather_object(own, at_first if rank == 0 else None)
    dist.broadcast_object_list(sent, src=2)
    dist.scatter_object_list(one, ["a", ("b",), 3] if rank == 1 else None, src=1)
    yield gathered, at_first, sent, one
    if rank == 0:
        dist.send_object_list([own], dst=2)
    elif rank == 2:
        yield dist.recv_object_list(one, src=0), one


def messages(rank):
    received = torch.zeros(2)
    ring = [
        dist.P2POp(dist.irecv, received, (rank - 1) % SIZE),
        dist.P2POp(dist.isend, torch.ones(2) * rank, (rank + 1) % SIZE),
    ]
    for work in dist.batch_isend_irecv(ring):
        work.wait()
    yield received
    if rank == 1:
        for work in [dist.isend(torch.ones(2) * tag, 2, tag=tag) for tag in (5, 6)]:
            work.wait()
    elif rank == 2:
        yield dist.recv(received, tag=6), received
        yield dist.recv(received, 1, tag=5), received
    dist.monitored_barrier(timeout=datetime.timedelta(seconds=60))


def groups(rank):
    group = dist.new_group([2, 1])
    yield dist.get_rank(group), dist.get_world_size(group), dist.get_backend() == dist.Backend.GLOO
    value = torch.tensor([rank + 1.0])
    dist.all_reduce(value, group=group)
    yield value
    value = torch.tensor([rank])
    dist.broadcast(value, src=2, group=group)
    dist.barrier(dist.group.WORLD)
    yield value
    yield raises(ValueError, dist.new_group, [0, 7]), raises(ValueError, dist.init_process_group, "gloo")


def gradients(rank):
    own = torch.tensor([1.0 + rank, 2.0], requires_grad=True)
    loss = (torch.cat(differentiable.all_gather(own)) * torch.arange(6.0) * rank).sum()
    (loss + (differentiable.all_reduce(own * own) * (rank + 1)).sum()).backward()
    yield own.grad


class Branches(nn.Module):
    def __init__(self, rank):
        super().__init__()
        self.always, self.sometimes, self.never = (nn.Parameter(torch.full((2,), rank + at + 1.0)) for at in range(3))
        self.register_buffer("calls", torch.tensor(10 * rank))

    def forward(self, x, branch=False):
        self.calls += int(x[0])
        x = checkpoint(lambda y: y * self.always, x.clone().requires_grad_(), use_reentrant=False)
        return (x * self.sometimes if branch else x).square().sum()


def data_parallel(rank):
    model = DistributedDataParallel(Branches(rank), find_unused_parameters=True)
    yield dict(model.state_dict())
    for step in range(4):
        with model.no_sync() if step == 1 else contextlib.nullcontext():
            model(torch.tensor([1.0 + rank, step]), branch=rank == step).backward()
        yield [parameter.grad for parameter in model.parameters()], model.module.calls
    with torch.no_grad():
        yield model(torch.ones(2)), copy.deepcopy(model).module.always
    strict = DistributedDataParallel(Branches(rank))
    strict(torch.ones(2)).backward()
    yield raises(RuntimeError, strict, torch.ones(2))
    table = DistributedDataParallel(nn.Embedding.from_pretrained(torch.ones(6, 2), freeze=False, sparse=True))
    table(torch.tensor([rank, 4, 4])).sum().backward()
    summed = table.module.weight.grad.coalesce()
    yield summed.indices(), summed.values()
    dist.all_reduce(summed)
    yield summed.to_dense()


def synchronized_norm(rank):
    """torch synchronizes only on GPUs, so the answer is that of a plain layer on the whole batch."""
    whole = (torch.arange(36.0).view(6, 2, 3) * 1.7).sin().requires_grad_()
    rows = slice(*[0, 1, 3, 6][rank : rank + 2])
    scale = torch.arange(36.0).view(6, 2, 3).cos()
    if Path.cwd().name == "torch":
        (output := (norm := nn.BatchNorm1d(2))(whole)).mul(scale).sum().backward()
        output = output[rows]
    else:
        (output := (norm := nn.SyncBatchNorm(2))(whole[rows])).mul(scale[rows]).sum().backward()
        dist.all_reduce(norm.weight.grad)
    yield output, whole.grad[rows], norm.weight.grad, dict(norm.state_dict())


def second_world(rank):
    dist.destroy_process_group()
    yield dist.is_initialized(), raises(ValueError, dist.get_rank)
    dist.init_process_group("gloo", Path("meeting").resolve().as_uri(), rank=2 - rank, world_size=SIZE)
    dist.broadcast(value := torch.tensor(rank), 0)
    yield value


def listening():
    rows = [line.split() for name in ("tcp", "tcp6") for line in Path("/proc/net", name).read_text().splitlines()]
    return sorted({row[1].partition(":")[0] for row in rows if row[3] == "0A"})


def run(rank):
    dist.init_process_group("gloo", "tcp://127.0.0.1:29500", rank=rank, world_size=SIZE)
    Path(f"listening{rank}").write_text(" ".join(listening()))
    parts = reductions, movements, objects, messages, groups, gradients, data_parallel, synchronized_norm, second_world
    results = {part.__name__: [pickle.dumps(freeze(each)) for each in part(rank)] for part in parts}
    Path(f"rank{rank}").write_bytes(pickle.dumps(results))
    dist.barrier()
    dist.destroy_process_group()


if __name__ == "__main__":
    mp.start_processes(run, nprocs=SIZE, start_method="fork")
