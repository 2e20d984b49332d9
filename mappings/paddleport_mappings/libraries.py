"""Which imports are torch's or need it, and where the runtime keeps its counterpart of each."""

import functools

RUNTIME = "paddleport_rt"
HELPERS = "paddleport_helpers"

SUPPLIED = {
    "torch": RUNTIME,
    "torchvision": f"{RUNTIME}.vision",
    **dict.fromkeys(
        ("einops", "einops.einops", "einops.packing", "einops.layers.torch", "einops._torch_specific"),
        f"{RUNTIME}.libraries.einops",
    ),
    "einx": f"{RUNTIME}.libraries.einx",
    "functorch": f"{RUNTIME}.func",
    "safetensors.torch": f"{RUNTIME}.libraries.safetensors",
    "safetensors.safe_open": f"{RUNTIME}.libraries.safetensors.safe_open",
    "flash_attn": f"{RUNTIME}.libraries.flash_attn",
}
# Parts of those libraries that have nothing to do with torch.
_LEFT_ALONE = frozenset({"einops.parsing", "einops.array_api", "einops._backends", "einops.layers", "einx.errors"})

_WRITTEN_IN_PYTHON = """
    accelerate albumentations.pytorch botorch captum clip diffusers efficientnet_pytorch ema_pytorch fairscale fastai
    gpytorch ignite kornia lightning lightning_fabric lpips monai nflows open_clip opacus peft pretrainedmodels pyro
    pytorch_lightning pytorch_msssim pytorch_optimizer rotary_embedding_torch segmentation_models_pytorch
    sentence_transformers skorch stable_baselines3 tensordict thop timm torch_geometric torch_optimizer torchaudio
    torchdata torchdiffeq torchinfo torchmetrics torchsummary transformers trl ultralytics vector_quantize_pytorch
    vit_pytorch x_transformers
"""
_COMPILED = """
    apex bitsandbytes causal_conv1d deepspeed detectron2 dgl horovod.torch inplace_abn mamba_ssm mmcv.ops
    natten pytorch3d torch_cluster torch_npu torch_scatter torch_sparse torch_tensorrt torch_xla torchao
    torchtext transformer_engine triton xformers
"""
COMPILED = frozenset(_COMPILED.split())
# These import without torch, so they get no mark. They make tensors or look for torch, so `--with` follows them.
ALSO_CONVERTED = frozenset({"datasets", "huggingface_hub", "kernels", "lightning_utilities"})


def convert_it_too(name: str) -> str:
    return f"this library runs on torch; convert it too, by adding `--with {name.partition('.')[0]}`"


NEED_TORCH = {
    **{name: convert_it_too(name) for name in _WRITTEN_IN_PYTHON.split()},
    **dict.fromkeys(sorted(COMPILED), "this library is compiled against torch; replace it with Paddle code"),
}

ROOTS = frozenset(name.partition(".")[0] for name in (*SUPPLIED, *NEED_TORCH))


@functools.cache
def library_of(name: str) -> str:
    """The key of SUPPLIED or NEED_TORCH that a dotted name falls under, or ""."""
    while name and name not in SUPPLIED and name not in NEED_TORCH:
        name = "" if name in _LEFT_ALONE else name.rpartition(".")[0]
    return name


# NumPy's functions that give a tensor for a torch tensor and an array for Paddle's, and `asarray`, which shares memory.
_GIVE_TENSORS = """
    argmax argmin argpartition argsort around asarray clip cumprod cumsum delete insert nonzero repeat reshape round
    swapaxes take transpose linalg.cholesky linalg.eig linalg.eigh linalg.inv linalg.pinv linalg.qr linalg.solve
    linalg.svd
"""
NUMPY_GIVES_TENSOR = frozenset(f"numpy.{name}" for name in _GIVE_TENSORS.split())
