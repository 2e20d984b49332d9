"""Reading torch's checkpoints and Paddle's, without running code from them."""

import contextlib
import io
import os
import pickle
import zipfile
from typing import Any, ClassVar

import numpy as np
import paddle


def _stored_tensor(storage: Any, offset: int, shape: Any, strides: Any, *_: Any) -> Any:
    if offset < 0 or any(step < 0 for step in strides):
        raise pickle.UnpicklingError("a tensor lies outside its storage")
    places = np.array(offset)
    for size, step in zip(shape, strides):
        places = np.add.outer(places, np.arange(size) * step)
    return paddle.to_tensor(np.array(storage[places]))  # Paddle takes uint16 for the bits of bfloat16


class _Reader(pickle.Unpickler):
    storages: ClassVar = {
        "Float": "<f4",
        "Double": "<f8",
        "Half": "<f2",
        "BFloat16": "<u2",
        "Long": "<i8",
        "Int": "<i4",
    }
    storages |= {
        "Short": "<i2",
        "Char": "i1",
        "Byte": "u1",
        "Bool": "?",
        "ComplexFloat": "<c8",
        "ComplexDouble": "<c16",
    }
    data = ("OrderedDict", "set", "complex", "encode", "dtype", "ndarray", "_reconstruct", "scalar", "_frombuffer")

    def __init__(self, file: Any, archive: Any, is_trusted: bool) -> None:
        super().__init__(file)
        self._archive, self._is_trusted = archive, is_trusted

    def find_class(self, module: str, name: str) -> Any:
        stand_ins = {
            "torch._utils._rebuild_tensor_v2": lambda *parts: _stored_tensor(*parts),
            "torch._utils._rebuild_parameter": lambda data, *_: data,
            "torch.Size": tuple,
            "builtins.tuple": lambda pair: paddle.to_tensor(pair[1]),  # how Paddle pickles a tensor
            **{f"torch.{kind}Storage": code for kind, code in self.storages.items()},
        }
        is_data = name in self.data and module.split(".")[0] in (
            "collections",
            "builtins",
            "__builtin__",
            "_codecs",
            "numpy",
        )
        if f"{module}.{name}" not in stand_ins and not is_data and not self._is_trusted:
            raise pickle.UnpicklingError(
                f"loading {module}.{name} could run code; pass weights_only=False to trust the file"
            )
        return stand_ins.get(f"{module}.{name}") or super().find_class(module, name)

    def persistent_load(self, pid: Any) -> Any:
        folder = self._archive.namelist()[0].partition("/")[0]
        return np.frombuffer(self._archive.read(f"{folder}/data/{pid[2]}"), pid[1])


def load(f: Any, map_location: Any = None, *, weights_only: bool | None = True, mmap: bool = False) -> Any:
    """A file of `torch.save` or of `paddle.save`. Arrays stay arrays. `mmap` would only save memory."""
    with contextlib.ExitStack() as stack:
        file = stack.enter_context(open(f, "rb")) if isinstance(f, (str, os.PathLike)) else f
        archive = stack.enter_context(zipfile.ZipFile(file)) if file.read(2) == b"PK" else None
        if archive:
            file = io.BytesIO(archive.read(next(name for name in archive.namelist() if name.endswith("/data.pkl"))))
        else:
            file.seek(-2, os.SEEK_CUR)
        if isinstance(map_location, (str, paddle.device.Device)):
            stack.enter_context(paddle.device(map_location))
        saved = _Reader(file, archive, weights_only is False).load()
    if saved == 0x1950A86A20F9469CFC6C if isinstance(saved, int) else False:
        raise pickle.UnpicklingError("this is the format of torch 1.5 and older; convert it with `paddleport weights`")
    for name in saved.pop("StructuredToParameterName@@", ()) if isinstance(saved, dict) else ():
        saved[name] = paddle.to_tensor(saved[name])
    return saved


def save(obj: Any, f: Any) -> None:
    """`paddle.save`, to a Path or an open file too."""
    if isinstance(f, (str, os.PathLike)):
        paddle.save(obj, os.fspath(f))
    else:
        paddle.save(obj, buffer := io.BytesIO())
        f.write(buffer.getvalue())
