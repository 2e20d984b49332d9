"""Invariants of gathering and ordering."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import paddleport_rt as rt

quick = settings(derandomize=True, deadline=None, max_examples=40)
tied = arrays(np.int64, array_shapes(max_dims=3, max_side=6), elements=st.integers(-2, 2))


@quick
@given(tied, st.data())
def test_kthvalue_names_an_element_with_that_value(array, data):
    dim = data.draw(st.integers(0, array.ndim - 1))
    k = data.draw(st.integers(1, array.shape[dim]))
    values, indices = rt.kthvalue(rt.tensor(array), k, dim, keepdim=True)
    assert np.array_equal(values.numpy(), np.sort(array, dim).take([k - 1], dim))
    assert np.array_equal(values.numpy(), np.take_along_axis(array, indices.numpy(), dim))


@quick
@given(tied)
def test_scattering_undoes_a_sort(array):
    values, indices = rt.sort(rt.tensor(array), 0)
    assert np.array_equal(rt.scatter(rt.zeros_like(values), 0, indices, values).numpy(), array)


@quick
@given(tied)
def test_unique_slices_rebuild_the_input(array):
    values, inverse, counts = rt.unique(rt.tensor(array), return_inverse=True, return_counts=True, dim=0)
    assert np.array_equal(values.numpy(), np.unique(array, axis=0))
    assert np.array_equal(rt.index_select(values, 0, inverse).numpy(), array)
    assert rt.bincount(inverse).tolist() == counts.tolist()
