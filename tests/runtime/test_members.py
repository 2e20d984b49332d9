"""Through `rt.at` and `rt.attr`, a tensor has torch's members and not Paddle's."""

import pytest
import torch

import paddleport_rt as rt
from tests.support.parity import ProgramFailed, assert_same, run_converted


def test_at_hides_what_torch_lacks():
    ours, theirs = rt.ones(2, 2, dtype=rt.complex64), torch.ones(2, 2, dtype=torch.complex64)
    names = [name for name in dir(ours) if not name.startswith("_") and name != "names"]
    assert [name for name in names if hasattr(rt.at(ours), name) and not hasattr(theirs, name)] == []
    assert [name for name in names if not hasattr(rt.at(ours), name) and hasattr(theirs, name)] == []


def test_a_tag_with_one_of_paddles_names_is_only_a_tag():
    parameter = rt.nn.Parameter(rt.ones(2))
    rt.at(parameter).trainable = False
    assert rt.at(parameter).trainable is False
    assert parameter.requires_grad


def test_a_subclass_keeps_its_own_members():
    class Scaled(rt.nn.Parameter):
        scale = 3

    assert rt.at(Scaled(rt.ones(2))).scale == 3


def test_a_tensors_device_equals_devices_and_no_string():
    def compared(device, cpu):
        return device == "cpu", device != "cpu", device == cpu, cpu == device, device in {cpu}

    expected = compared(torch.ones(1).device, torch.device("cpu"))
    assert compared(rt.attr.device(rt.ones(1)), rt.device("cpu")) == expected
    assert rt.ones(1).device == rt.device("cpu")


def test_a_method_added_by_setattr_reaches_tensors():
    assert_same("""
        import torch

        setattr(torch.Tensor, "doubled", lambda self: self * 2)
        result = torch.ones(2).doubled()
    """)


def test_replacing_a_method_through_the_class_stops():
    with pytest.raises(ProgramFailed, match=r"UnsupportedError: replacing torch\.Tensor\.std"):
        run_converted("import torch\nkind = torch.Tensor\nsetattr(kind, 'std', len)")
