from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
model = AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small")
inputs = tokenizer(
    ["translate English to German: The house is small.", "summarize: Hello"], return_tensors="pt", padding=True
)
print(tokenizer.batch_decode(model.generate(**inputs, max_new_tokens=8, num_beams=2)))
