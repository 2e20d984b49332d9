"""In-place calls after which torch's graph depends on something that the runtime cannot see. They stop."""

import pytest

import paddleport_rt as rt
from paddleport_rt._core.errors import UnsupportedError


def test_a_view_that_got_new_data_follows_its_base_no_further():
    base, weight = rt.zeros(3), rt.ones(3, requires_grad=True)
    view = base[1:]
    rt.at(view).data = rt.ones(2)
    rt.method.copy_(base, weight)
    assert view.requires_grad
    base.sum().backward(retain_graph=True)
    assert weight.grad.tolist() == [1, 1, 1]
    with pytest.raises(UnsupportedError, match="new data"):
        view.sum().backward()


def test_detaching_a_base_whose_older_view_may_have_a_gradient():
    base = rt.zeros(3)
    view = base[1:]
    rt.method.copy_(base, rt.ones(3, requires_grad=True))
    with pytest.raises(UnsupportedError, match="has a view"):
        rt.method.detach_(base)
    assert base.requires_grad and view.requires_grad


@pytest.mark.parametrize("write", [lambda w: rt.method.unsqueeze_(w, 0), lambda w: rt.method.add_(w[:0], 1)])
def test_a_hooked_view_after_a_write_that_changes_no_value(write):
    weight = rt.ones(3, requires_grad=True)
    view = weight[1:]
    rt.method.register_hook(view, lambda gradient: gradient * 2)
    write(weight.detach())
    with pytest.raises(UnsupportedError, match="hook the view again"):
        view.sum().backward()


def test_reshaping_a_leaf_of_one_element():
    with rt.no_grad(), pytest.raises(UnsupportedError, match="one element"):
        rt.method.unsqueeze_(rt.ones([], requires_grad=True), 0)
