"""Where torch goes on and Paddle cannot, the error says so."""

import pytest

import paddleport_rt as rt
from paddleport_rt._core.errors import UnsupportedError
from tests.support.parity import ProgramFailed, run_converted


def test_ten_dimensions():
    with pytest.raises(UnsupportedError, match="at most 9 dimensions"):
        rt.reshape(rt.ones(2), [2, *[1] * 9])


def test_a_second_pass_through_a_kept_sum():
    shifted = rt.ones(2, requires_grad=True) + rt.ones(2)
    (shifted * shifted).sum().backward()
    with pytest.raises(UnsupportedError, match="torch can pass through add again"):
        (shifted * 3).sum().backward()


def test_a_second_pass_that_torch_refuses_too_has_torchs_error():
    x = rt.ones(2, requires_grad=True)
    loss = (x * x).sum()
    loss.backward()
    with pytest.raises(RuntimeError, match="a second time") as caught:
        loss.backward()
    assert type(caught.value) is RuntimeError


def test_the_gradient_of_a_sparse_softmax_along_a_negative_dimension():
    values = rt.ones(2, requires_grad=True)
    result = rt.sparse.softmax(rt.sparse_coo_tensor([[0, 0], [0, 1]], values), -1).to_dense()
    with pytest.raises(UnsupportedError, match="pass dim=1"):
        result[0, 0].backward()


@pytest.mark.parametrize(
    "read",
    [
        lambda events: [each for each in events if each.key == "aten::mm"],
        lambda events: [each for each in events if each.name.startswith("aten::")],
        lambda events: [each for each in events if "conv" in each.key],
        lambda events: {each.key: each for each in events}.get("aten::addmm"),
        lambda events: "MmBackward0" in [each.key for each in events],
        lambda events: sum(each.flops for each in events),
        lambda events: sum(getattr(each, "self_cpu_memory_usage", 0) for each in events),
        lambda events: [each.input_shapes for each in events],
    ],
)
def test_reading_a_profile_of_single_operations(read):
    with rt.profiler.profile(with_flops=True, record_shapes=True) as profiler, rt.profiler.record_function("block"):
        rt.mm(rt.ones(2, 2), rt.ones(2, 2))
    with pytest.raises(UnsupportedError, match="record_function blocks"):
        read(profiler.key_averages())


DISPATCHING = """
import torch

HANDLED = [torch.ops.aten.{handled}.default]

class Wrapped(torch.Tensor):
    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        return func(*(getattr(each, "held", each) for each in args))

wrapped = torch.Tensor.{making}
wrapped.held = torch.ones(1, 2)
result = torch.msort(wrapped).tolist()
"""


def test_a_composite_with_a_part_that_a_handler_knows():
    making = "_make_wrapper_subclass(Wrapped, (1, 2))"
    assert run_converted(DISPATCHING.format(handled="mm", making=making)) == [[1.0, 1.0]]
    with pytest.raises(ProgramFailed, match=r"knows \['sort'\]"):
        run_converted(DISPATCHING.format(handled="sort", making=making))


def test_a_dispatching_subclass_that_is_no_wrapper():
    with pytest.raises(ProgramFailed, match="only for a tensor from _make_wrapper_subclass"):
        run_converted(DISPATCHING.format(handled="mm", making="_make_subclass(Wrapped, torch.ones(1, 2))"))
