import numpy as np
import torch
from PIL import Image
from transformers import AutoModelForImageClassification, ViTImageProcessorPil

name = "google/vit-base-patch16-224"
picture = Image.fromarray(np.random.default_rng(0).integers(0, 256, (12, 16, 3), dtype=np.uint8))
inputs = ViTImageProcessorPil.from_pretrained(name)(picture, return_tensors="pt")
model = AutoModelForImageClassification.from_pretrained(name)
with torch.no_grad():
    best = model(**inputs).logits[0].topk(3)
print([model.config.id2label[each] for each in best.indices.tolist()], best.values.tolist())
