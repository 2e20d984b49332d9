"""As timm loads pretrained weights."""
import safetensors.torch
import torch

result = safetensors.torch.load(safetensors.torch.save({"weight": torch.arange(3.0)}))
