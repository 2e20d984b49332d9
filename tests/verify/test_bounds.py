"""Properties of the comparison itself, with no framework."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from paddleport.verify.probe import choices, differences, factors, tolerance
from paddleport.verify.probe.sketches import SINGLE_EPSILON, Snapshot

seeded = settings(derandomize=True, max_examples=60, deadline=None)
generators = st.integers(0, 2**32).map(np.random.default_rng)


@seeded
@given(generators, st.integers(1, 500), st.integers(-12, 7))
def test_rounding_passes_and_one_percent_does_not_at_any_scale(generator, count, exponent):
    values = (generator.normal(size=count) * 10.0**exponent).astype(np.float32)
    shadow, rounded = (
        values * (1 + 4 * SINGLE_EPSILON * generator.uniform(-1, 1, count)).astype(np.float32) for _ in "ab"
    )
    bound = tolerance.measured_bound("float32", values, shadow, SINGLE_EPSILON)
    expected = differences.Recorded({}, values, np.empty(0))
    assert differences.in_floats(expected, rounded, bound)[1] is None
    assert differences.in_floats(expected, values * np.float32(1.01), bound)[1]


@seeded
@given(generators, st.sampled_from([0, 1, -1]))
def test_any_order_of_equal_keys_is_followed_and_no_other(generator, dim):
    keys = generator.integers(1, 4, (12, 13)).astype(np.float32)
    expected = np.argsort(keys, dim, kind="stable")
    other = np.argsort(keys + generator.uniform(0, 0.5, keys.shape), dim)
    facts, arrays = choices.near_ties(choices.Choice("sort", [Snapshot("float32", keys)], dim, False), expected)
    arrays = [each.reshape(-1) for each in arrays]
    assert (choices.past_ties(facts, arrays, other, None)[0] == expected.reshape(-1)).all()
    backwards = np.flip(other, dim)
    assert (choices.past_ties(facts, arrays, backwards, None)[0] == backwards.reshape(-1)).all()


@seeded
@given(generators, st.integers(1, 5), st.integers(1, 5))
def test_what_a_decomposition_defines_does_not_depend_on_its_signs(generator, rows, columns):
    u, s, vh = np.linalg.svd(generator.normal(size=(rows, columns)), full_matrices=False)
    signs = generator.choice([-1.0, 1.0], s.size)
    one, other = (factors.invariants("svd", "csr", each) for each in ([u, s, vh], [u * signs, s, vh * signs[:, None]]))
    assert all(np.allclose(one[what], other[what]) for what in one)
    assert np.allclose(u * signs * factors.phases("c", u, u * signs), u)
