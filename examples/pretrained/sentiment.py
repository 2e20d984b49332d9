"""Classify reviews with a pretrained model of transformers.

pip install transformers
paddleport convert examples/pretrained -o out --with auto
python out/sentiment.py
"""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

NAME = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
REVIEWS = ["A fine film.", "It was dull, and far too long."]

tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForSequenceClassification.from_pretrained(NAME)
with torch.no_grad():
    logits = model(**tokenizer(REVIEWS, padding=True, return_tensors="pt")).logits
scores, labels = logits.softmax(-1).max(-1)
for review, label, score in zip(REVIEWS, labels.tolist(), scores.tolist()):
    print(f"{model.config.id2label[label]} ({score:.3f}): {review}")
