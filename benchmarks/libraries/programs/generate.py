import sys

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

name = sys.argv[1] if sys.argv[1:] else "distilbert/distilgpt2"
tokenizer = AutoTokenizer.from_pretrained(name)
model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
inputs = tokenizer("The capital of France is", return_tensors="pt")
print(model(**inputs).logits[0, -1, :4].tolist())
print(tokenizer.decode(model.generate(**inputs, max_new_tokens=8, do_sample=False)[0]))
