import torch
from diffusers import DDIMPipeline

pipeline = DDIMPipeline.from_pretrained("google/ddpm-cifar10-32")
pipeline.set_progress_bar_config(disable=True)
images = pipeline(num_inference_steps=3, generator=torch.Generator().manual_seed(0), output_type="np").images
print(images.shape, images.mean())
