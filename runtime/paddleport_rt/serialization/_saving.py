"""`torch.save`."""

from __future__ import annotations

import dataclasses
import os
import pickle
import sys
import types
from collections import OrderedDict
from pathlib import Path
from typing import Any

import paddle
from paddle.base.framework import EagerParamBase

from .. import _functions as ops
from .._core.constants import layout, sparse_coo
from .._core.dtypes import Tensor
from .._core.errors import refuse
from .._core.overriding import is_wrapper
from .._core.registry import RUNTIME
from .._core.sizes import Size
from .._tensor.subclasses import Subclass, own_attributes
from ..nn.parameter import is_lazy
from ._tensors import Saver
from .formats import torch_writer
from .formats.stored import writing
from .formats.torch_writer import Global

DEFAULT_PROTOCOL = 2


def _torch_name(definition: Any) -> Any:
    """A class or function of the runtime, by its shortest torch name; that one outlasts any move of its file."""
    root, *path = (definition.__module__ or "").replace(RUNTIME, "torch", 1).split(".")
    if root != "torch":
        return NotImplemented
    name = definition.__name__
    for depth in range(len(path) + 1):
        home = sys.modules[".".join([RUNTIME, *path[:depth]])]
        if (depth == len(path) or name in getattr(home, "__all__", ())) and getattr(home, name, None) is definition:
            return Global(".".join([root, *path[:depth]]), name)
    return NotImplemented


def _reduce_tensor(tensor: Tensor, saver: Saver) -> Any:
    if not tensor.is_dense():
        if not tensor.is_sparse_coo():
            refuse("torch.save", "of the sparse layouts, only COO is supported")
        parts = tensor._indices(), tensor._values(), tensor.shape, tensor.is_coalesced()
        return Global("torch._utils", "_rebuild_sparse_tensor"), (sparse_coo, parts)
    fields = own_attributes(tensor)
    if is_wrapper(tensor):
        refuse("torch.save", f"a {type(tensor).__name__} only wraps other tensors; save those")
    stored = saver.stored(tensor)
    if isinstance(tensor, EagerParamBase):
        fields = fields if type(tensor) is not EagerParamBase else {}
        arguments: tuple[Any, ...]
        arguments = dataclasses.replace(stored, requires_grad=False), stored.requires_grad, OrderedDict()
        if fields:
            return Global("torch._utils", "_rebuild_parameter_with_state"), (*arguments, fields)
        return Global("torch._utils", "_rebuild_parameter"), arguments
    return dataclasses.replace(stored, fields=fields, subclass=type(tensor) if isinstance(tensor, Subclass) else None)


def _translate(value: Any, saver: Saver) -> Any:
    if isinstance(value, paddle.Tensor):
        return NotImplemented if is_lazy(value) else _reduce_tensor(value, saver)
    if isinstance(value, (type, types.FunctionType)):
        return _torch_name(value)
    if isinstance(value, paddle.dtype):
        return Global("torch", str(value).rpartition(".")[2])
    if isinstance(value, (paddle.Size, Size)):
        return Global("torch", "Size"), (tuple(value),)
    if isinstance(value, layout):
        return Global("torch.serialization", "_get_layout"), (str(value),)
    if isinstance(value, ops.device):
        return Global("torch", "device"), (str(value),)
    return NotImplemented


def save(
    obj: Any,
    f: Any,
    pickle_module: Any = pickle,
    pickle_protocol: int = DEFAULT_PROTOCOL,
    _use_new_zipfile_serialization: bool = True,
    _disable_byteorder_record: bool = False,
) -> None:
    if isinstance(f, (str, os.PathLike)) and not Path(f).parent.is_dir():
        raise RuntimeError(f"Parent directory {Path(f).parent} does not exist.")
    if pickle_module is not pickle:
        refuse("torch.save", f"pickle_module={pickle_module.__name__} is not supported; leave that argument out")
    with writing(f) as file:
        saver, legacy = Saver(), not _use_new_zipfile_serialization
        torch_writer.write(obj, file, lambda value: _translate(value, saver), pickle_protocol, legacy)
