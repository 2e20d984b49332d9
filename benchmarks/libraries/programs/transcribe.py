import numpy as np
from transformers import WhisperForConditionalGeneration, WhisperProcessor

time = np.arange(32000) / 16000
wave = (np.sin(2 * np.pi * (200 + 150 * time) * time) + np.random.default_rng(0).normal(0, 0.1, 32000)) / 4
processor = WhisperProcessor.from_pretrained("openai/whisper-tiny")
model = WhisperForConditionalGeneration.from_pretrained("openai/whisper-tiny")
inputs = processor(wave.astype("float32"), sampling_rate=16000, return_tensors="pt")
print(processor.batch_decode(model.generate(inputs.input_features, max_new_tokens=6)))
