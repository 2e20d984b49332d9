"""`torch.distributed.device_mesh`: ranks laid out in a grid, with a process group along each of its lines."""

from __future__ import annotations

import copy
import math
from typing import Any

import numpy as np
import paddle

from .. import _functions as ops
from . import distributed_c10d as c10d

__all__ = ["DeviceMesh", "init_device_mesh"]


class DeviceMesh:
    def __init__(self, device_type: str, mesh: Any, *, mesh_dim_names: tuple[str, ...] | None = None) -> None:
        self.device_type, self.mesh_dim_names = device_type, tuple(mesh_dim_names) if mesh_dim_names else None
        self._ranks, self._groups = np.array(mesh.tolist() if ops.is_tensor(mesh) else mesh), []
        if not c10d.is_initialized():
            c10d.init_process_group()
        for dim, size in enumerate(self.shape):
            lines = np.moveaxis(self._ranks, dim, -1).reshape(-1, size).tolist()
            groups = [c10d.new_group(line) for line in lines]  # every process takes part in making each
            self._groups += [group for line, group in zip(lines, groups) if c10d.get_rank() in line]

    mesh = property(lambda self: ops.tensor(self._ranks.tolist(), dtype=paddle.int32))
    shape = property(lambda self: self._ranks.shape)
    ndim = property(lambda self: self._ranks.ndim)

    def _dim(self, mesh_dim: int | str | None) -> int:
        if mesh_dim is None and self.ndim > 1:
            raise RuntimeError(f"the mesh has {self.ndim} dimensions, so mesh_dim must name one")
        if isinstance(mesh_dim, str) and mesh_dim not in (self.mesh_dim_names or ()):
            raise KeyError(f"{mesh_dim!r} is not among the mesh's dimensions, {self.mesh_dim_names}")
        return (self.mesh_dim_names or ()).index(mesh_dim) if isinstance(mesh_dim, str) else mesh_dim or 0

    def size(self, mesh_dim: int | None = None) -> int:
        return self._ranks.size if mesh_dim is None else self.shape[mesh_dim]

    def get_rank(self) -> int:
        return c10d.get_rank()

    def get_coordinate(self) -> tuple[int, ...] | None:
        return next(map(tuple, np.argwhere(self._ranks == self.get_rank()).tolist()), None)

    def get_group(self, mesh_dim: int | str | None = None) -> Any:
        return self._groups[self._dim(mesh_dim)]

    def get_all_groups(self) -> list[Any]:
        return list(self._groups)

    def get_local_rank(self, mesh_dim: int | str | None = None) -> int:
        return c10d.get_rank(self.get_group(mesh_dim))

    def __getitem__(self, mesh_dim_names: str | tuple[str, ...]) -> DeviceMesh:
        """The part that holds this process, along those dimensions."""
        names = (mesh_dim_names,) if isinstance(mesh_dim_names, str) else mesh_dim_names
        dims, part = list(map(self._dim, names)), copy.copy(self)
        if dims != sorted(dims):
            raise KeyError(f"{names} are not in the order of the mesh's dimensions")
        index = tuple(slice(None) if dim in dims else at for dim, at in enumerate(self.get_coordinate() or ()))
        part._ranks, part._groups, part.mesh_dim_names = self._ranks[index], [self._groups[dim] for dim in dims], names
        return part


def init_device_mesh(
    device_type: str, mesh_shape: tuple[int, ...], *, mesh_dim_names: tuple[str, ...] | None = None
) -> DeviceMesh:
    if mesh_dim_names is not None and len(set(mesh_dim_names)) != len(mesh_shape):
        raise RuntimeError(f"a mesh of shape {mesh_shape} needs as many different names, not {mesh_dim_names}")
    return DeviceMesh(device_type, np.arange(math.prod(mesh_shape)).reshape(mesh_shape), mesh_dim_names=mesh_dim_names)
