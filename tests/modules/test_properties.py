import numpy as np
import paddle
from hypothesis import given, settings
from hypothesis import strategies as st

from paddleport_rt import nn

LENGTHS = st.lists(st.integers(1, 5), min_size=1, max_size=5)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(LENGTHS)
def test_a_packed_batch_gives_each_sequence_the_output_it_has_alone(lengths):
    paddle.seed(0)
    layer, sequences = nn.GRU(2, 3, 2, bidirectional=True), [paddle.randn([length, 2]) for length in lengths]
    packed, last = layer(nn.utils.rnn.pack_sequence(sequences, enforce_sorted=False))
    for index, output in enumerate(nn.utils.rnn.unpack_sequence(packed)):
        alone, last_alone = layer(sequences[index])
        np.testing.assert_allclose(output.numpy(), alone.numpy(), atol=1e-6)
        np.testing.assert_allclose(last[:, index].numpy(), last_alone.numpy(), atol=1e-6)
