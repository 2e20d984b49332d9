import tempfile

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer

name = "distilbert/distilgpt2"
torch.manual_seed(0)
inputs = AutoTokenizer.from_pretrained(name)("Paddles move a canoe through the water.", return_tensors="pt")
config = LoraConfig(r=4, task_type="CAUSAL_LM", fan_in_fan_out=True)
model = get_peft_model(AutoModelForCausalLM.from_pretrained(name), config)
optimizer = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], lr=1e-3)
for _ in range(2):
    loss = model(**inputs, labels=inputs["input_ids"]).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(loss.item())
with tempfile.TemporaryDirectory() as folder:
    model.save_pretrained(folder)
    merged = PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(name), folder).merge_and_unload()
print(merged(**inputs, labels=inputs["input_ids"]).loss.item())
