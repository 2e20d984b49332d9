"""Gives the stand-in CUDA's names as soon as Paddle is imported. To Paddle's own code it stays a custom device."""

import ctypes
import importlib.machinery
import os
import sys
import types


def _is_asked_from_outside():
    frame = sys._getframe(2)
    return "site-packages/paddle/" not in frame.f_code.co_filename or frame.f_code.co_name in ("is_cuda", "__new__")


def _as_custom(device):
    return "".join(device).replace("cuda", "npu").replace("gpu", "npu") if isinstance(device, str) else device


def _name_places(paddle, core):
    is_custom, get_device = core.Place.is_custom_place, paddle.get_device
    convert, get_place = paddle.device._convert_to_place, paddle.base.framework._get_paddle_place
    paddle.CUDAPlace = type("CUDAPlace", (), {"__new__": lambda cls, card: core.CustomPlace("npu", card)})
    core.Place.is_gpu_place = lambda place: is_custom(place) and _is_asked_from_outside()
    paddle.is_compiled_with_cuda = lambda: _is_asked_from_outside()
    paddle.get_device = lambda: get_device().replace("npu", "gpu") if _is_asked_from_outside() else get_device()
    paddle.set_device = lambda device: paddle.base.framework._set_expected_place(convert(_as_custom(device)))
    paddle.device._convert_to_place = paddle.device.Device._to_place = lambda device: convert(_as_custom(device))
    for module in list(sys.modules.values()):
        if getattr(module, "__dict__", {}).get("_get_paddle_place") is get_place:
            module._get_paddle_place = lambda device: get_place(_as_custom(device))


def _add_cuda_functions(paddle, core):
    plugin, set_flags = ctypes.CDLL(f"{os.environ['CUSTOM_DEVICE_ROOT']}/libstand_in.so"), paddle.set_flags
    properties = types.SimpleNamespace(name="Stand-in", major=8, minor=0, total_memory=4 << 30)
    paddle.device.cuda.device_count = lambda: 2
    paddle.device.cuda.get_device_properties = lambda card=0: properties
    core.get_cuda_current_device_id, core.set_cuda_current_device_id = (
        plugin.stand_in_active_card,
        plugin.stand_in_activate,
    )
    core.default_cuda_generator = lambda card: core.default_custom_device_generator(core.CustomPlace("npu", card))
    core.ProcessGroupNCCL = types.SimpleNamespace(
        create=lambda store, rank, size, number, *options: core.ProcessGroupCustom.create(
            store, "npu", rank, size, number
        )
    )
    for name in ("set_cublas_switch", "set_cudnn_switch", "nvprof_nvtx_push", "nvprof_nvtx_pop"):
        setattr(core, name, lambda *settings: None)
    paddle.set_flags = lambda flags: set_flags({name: value for name, value in flags.items() if "cudnn" not in name})


class _PaddleLoader(importlib.machinery.SourceFileLoader):
    def exec_module(self, paddle):
        super().exec_module(paddle)
        _name_places(paddle, paddle.base.core)
        _add_cuda_functions(paddle, paddle.base.core)
        importlib.import_module("cuda_kernels")


class _Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "paddle" and (spec := importlib.machinery.PathFinder.find_spec(name)):
            spec.loader = _PaddleLoader(name, spec.origin)
            return spec
        return None


sys.meta_path.insert(0, _Finder)
