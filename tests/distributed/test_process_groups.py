import pickle
from pathlib import Path

import pytest

from tests.distributed.running import prepare, run_isolated
from tests.support import ROOT
from tests.support.values import difference, freeze

PARTS = "reductions movements objects messages groups gradients data_parallel synchronized_norm second_world"


@pytest.fixture(scope="module")
def three_ranks(tmp_path_factory):
    root = tmp_path_factory.mktemp("three_ranks")
    for framework in ("torch", "paddle"):
        run_isolated(prepare(Path(__file__).parent / "programs/three_ranks.py", root, framework), "three_ranks.py")
    return root


@pytest.mark.parametrize("part", PARTS.split())
def test_every_rank_gets_torchs_results(three_ranks, part):
    def results(framework):
        ranks = [pickle.loads((three_ranks / framework / f"rank{rank}").read_bytes()) for rank in range(3)]
        return [list(map(pickle.loads, rank[part])) for rank in ranks]

    assert difference(results("torch"), results("paddle")) is None


def test_a_group_given_a_loopback_address_listens_nowhere_else(three_ranks):
    assert {(three_ranks / f"paddle/listening{rank}").read_text() for rank in range(3)} == {"0100007F"}


def test_the_example_ends_with_torchs_weights_spawned_or_launched(tmp_path):
    import torch

    def weights(folder, *launcher):
        run_isolated(folder, *launcher, "data_parallel.py")
        state = freeze(dict(torch.load(folder / "data_parallel.pt")))
        (folder / "data_parallel.pt").unlink()
        return state

    example = ROOT / "examples/data_parallel.py"
    expected, converted = weights(prepare(example, tmp_path, "torch")), prepare(example, tmp_path, "paddle")
    assert difference(expected, weights(converted)) is None
    assert difference(expected, weights(converted, "-m", "paddle.distributed.launch", "--nproc_per_node=2")) is None
