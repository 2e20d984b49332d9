"""The placements of `torch.distributed.tensor`, which libraries list while they load. All that uses them is marked."""

from .placement_types import Partial, Placement, Replicate, Shard

__all__ = ["Partial", "Placement", "Replicate", "Shard"]
