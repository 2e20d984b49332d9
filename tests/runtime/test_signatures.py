"""Every function, class and method of the runtime takes torch's parameters, in torch's order, with torch's defaults."""

import enum
import fnmatch
import functools
import importlib
import inspect
import pkgutil
from inspect import Parameter

import torch

from paddleport_rt._core import factory_options, overriding, sure_strides
from paddleport_rt._core.registry import DEFINITIONS, FUNCTIONS, METHODS, OTHER_KEYWORDS
from tests.runtime.torch_signatures import UNSTATED, overloads
from tests.support import ROOT

# The parameters that differ from what torch states, under the reason. A `*` stands for any of a name's parameters.
ACCEPTED = {
    "torch itself does otherwise than its stub or schema says": """
        Tensor.contiguous:memory_format Tensor.new_tensor:* tensor:* from_numpy:ndarray linspace:steps logspace:steps
        set_flush_denormal:arg set_num_interop_threads:nthreads set_num_threads:nthreads sparse.softmax:half_to_float
        overrides.has_torch_function:args overrides.has_torch_function_unary:Any
    """,
    "the same, and cases/exact/signature_forms.py shows what it does": """
        binary_cross_entropy_with_logits:reduction cosine_embedding_loss:reduction ctc_loss:reduction kl_div:reduction
        hinge_embedding_loss:reduction margin_ranking_loss:reduction triplet_margin_loss:reduction
    """,
    "taken by position in a way that no signature shows; see the same case": """
        addbmm:batch1 addbmm:batch2 addmm:mat2 addmv:mat addmv:vec addmv_:mat addmv_:vec addr:vec1 addr:vec2
        baddbmm:batch2 Tensor.norm:dtype
    """,
    "another spelling of the same default": """
        Tensor.nan_to_num:nan Tensor.nan_to_num_:nan nan_to_num:nan nan_to_num_:nan Tensor.requires_grad_:mode
        Tensor.std:unbiased Tensor.var:unbiased std:unbiased var:unbiased std_mean:unbiased var_mean:unbiased
        Tensor.to_dense:masked_grad conv1d:padding conv2d:padding conv3d:padding gradient:spacing jit.ignore:drop
        randint:dtype randperm:dtype tril_indices:dtype triu_indices:dtype utils.data.random_split:generator
    """,
    "a download runs no code unless the caller says so": "utils.model_zoo.load_url:weights_only",
    "programs receive these objects and do not make them": """
        _dynamo.OptimizedModule:* fx.Proxy:* jit.Future:* jit.TracedModule:* layout:* memory_format:*
        library.CustomOpDef:* multiprocessing.ProcessContext:* multiprocessing.SpawnContext:*
        nn.attention.flex_attention.BlockMask:* utils.data._utils.worker.WorkerInfo:*
    """,
    "not written, so passing it that way raises TypeError": """
        Tensor.new:storage _softmax_backward_data:grad_input autograd.profiler.profile.export_chrome_trace:*
        profiler.profile.export_chrome_trace:use_python_export
        enable_grad:orig_func jit.trace:example_kwarg_inputs nn.RNNBase.forward:input utils.dlpack.to_dlpack:*
        nn.parallel.DistributedDataParallel:* utils._pytree._dict_flatten:* utils._pytree._dict_unflatten:*
        utils._pytree._register_pytree_node:* autograd.forward_ad.dual_level.__call__:orig_func
        distributed.checkpoint.state_dict.StateDictOptions:dsd_fqn_modifiers distributed.device_mesh.DeviceMesh:*
        distributed.device_mesh.init_device_mesh:backend_override
    """,
}

BY_POSITION = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
BY_NAME = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
FACTORY_OPTIONS = set(inspect.signature(factory_options._call_with_options).parameters) - {"function", "args", "kwargs"}


def members(path, ours, theirs):
    if path.rpartition(".")[2].startswith("_") and path.count(".") > 1 and inspect.isclass(ours):
        return  # a base class, which is checked through the layers built on it
    if not (inspect.isclass(ours) and inspect.isclass(theirs)):
        if inspect.isroutine(ours) or inspect.isclass(ours) or isinstance(ours, functools.partial):
            yield path, ours, theirs
    elif not issubclass(theirs, (enum.Enum, BaseException)) and not path.endswith("Tensor"):
        yield path, ours, theirs
        for name in () if issubclass(theirs, torch.Tensor) else dir(theirs):
            method = getattr(ours, name, None) if name == "__call__" or not name.startswith("_") else None
            if inspect.isfunction(method) and inspect.isfunction(inspect.getattr_static(theirs, name)):
                yield f"{path}.{name}", method, getattr(theirs, name)


def counterparts():
    """Each pair once. torchvision and the other libraries are not installed beside torch."""
    listed = (ROOT / "mappings/paddleport_mappings/generated/runtime_names.txt").read_text().splitlines()
    paths = [line.removeprefix("paddleport_rt") for line in listed if not line.endswith("module")]
    found = [(f"torch.Tensor.{name}", ours, getattr(torch.Tensor, name, None)) for name, ours in METHODS.items()]
    for path in sorted(paths, key=len):
        home, _, name = path.rpartition(".")
        try:
            theirs = getattr(pkgutil.resolve_name(f"torch{home}"), name)
        except (AttributeError, ImportError):
            continue
        found += members(f"torch{path}", getattr(importlib.import_module(f"paddleport_rt{home}"), name), theirs)
    return {(id(ours), id(theirs)): (path, ours, theirs) for path, ours, theirs in found[::-1] if callable(theirs)}


def definition(path, function):
    """The function whose parameters count, and the keywords that its wrappers add."""
    if inspect.isfunction(function) and function.__code__.co_filename == overriding.__file__:
        function = getattr(function, "__wrapped__", function)
    name, table = path.rpartition(".")[2], METHODS if path.startswith("torch.Tensor.") else FUNCTIONS
    if inspect.isfunction(function) and function.__code__.co_name in ("call", "update") and name.endswith("_"):
        function = function if hasattr(function, "__wrapped__") else table.get(name[:-1], function)
    added = {"out", *OTHER_KEYWORDS} if function in DEFINITIONS else set()
    if inspect.isfunction(function) and function.__code__.co_filename in (
        factory_options.__file__,
        sure_strides.__file__,
    ):
        added = FACTORY_OPTIONS
    return function, added


def is_same(ours, theirs):
    if isinstance(theirs, (list, tuple)):
        if ours is None:
            return not theirs
        ours = ours if isinstance(ours, (list, tuple)) else [ours] * max(len(theirs), 1)
        return list(ours) == list(theirs)
    if theirs is None or isinstance(theirs, (int, float, str)):
        return ours == theirs
    spelled = [getattr(each, "__name__", str(each)).rpartition(".")[2].lower() for each in (ours, theirs)]
    return theirs is UNSTATED or type(theirs) is object or spelled[0] == spelled[1]


def faults_against(ours, theirs, added, has_receiver, is_overloaded):
    kinds = {each.kind for each in ours.parameters.values()}
    by_position = [each for each in ours.parameters.values() if each.kind in BY_POSITION]
    by_name = {each.name: each for each in ours.parameters.values() if each.kind in BY_NAME}
    for position, wanted in enumerate(theirs.parameters.values()):
        name = wanted.name
        at_position = by_position[position] if wanted.kind in BY_POSITION and position < len(by_position) else None
        is_private_option = name.startswith("_") and name != "_extra_files" and wanted.default is not Parameter.empty
        if (position == 0 and has_receiver) or is_private_option:
            continue
        is_spread = wanted.kind is Parameter.VAR_POSITIONAL and name != "args"  # `*args` are passed on, and say nothing
        if (wanted.kind in BY_POSITION or is_spread) and not at_position and Parameter.VAR_POSITIONAL not in kinds:
            yield f"{name} cannot be given by position"
        if wanted.kind in BY_NAME and name not in by_name.keys() | added and Parameter.VAR_KEYWORD not in kinds:
            yield f"{name} cannot be given by name"
        if at_position and not is_overloaded and at_position.name != name and by_name.get(name) in by_position:
            yield f"{name} is in another position"
        own = by_name.get(name, at_position)
        if own is not None and wanted.default is not Parameter.empty:
            if own.default is Parameter.empty:
                yield f"{name} has no default"
            elif not is_same(own.default, wanted.default):
                yield f"{name} defaults to {own.default!r}, not {wanted.default!r}"
    if not any(each.kind is Parameter.VAR_POSITIONAL for each in theirs.parameters.values()):
        count = sum(each.kind in BY_POSITION for each in theirs.parameters.values())
        for own in by_position[count:]:
            if own.default is Parameter.empty and own.name not in theirs.parameters:
                yield f"{own.name} is required"


def faults(path, ours, theirs):
    ours, added = definition(path, ours)
    try:
        own = inspect.signature(ours)
    except ValueError:  # a built-in of Paddle's
        return
    signatures = overloads(theirs)
    for wanted in signatures:
        is_method = inspect.isfunction(theirs) and next(iter(wanted.parameters), "") == "self"
        has_receiver = path.startswith("torch.Tensor.") or is_method
        for fault in faults_against(own, wanted, added, has_receiver, len(signatures) > 1):
            yield f"{path.removeprefix('torch.')}:{fault}"


def test_parameters_and_defaults_are_torchs():
    pairs = counterparts().values()
    assert sum(bool(overloads(theirs)) for _, _, theirs in pairs) > 3000
    found = {fault for pair in pairs for fault in faults(*pair)}
    accepted = {entry: fnmatch.filter(found, f"{entry} *") for entry in " ".join(ACCEPTED.values()).split()}
    assert sorted(found.difference(*accepted.values())) == []
    assert [entry for entry, explained in accepted.items() if not explained] == []
