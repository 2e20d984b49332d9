from transformers import pipeline

classify = pipeline("sentiment-analysis", model="distilbert/distilbert-base-uncased-finetuned-sst-2-english")
for each in classify(["A fine film.", "It was dull, and far too long."], batch_size=2):
    print(each["label"], round(each["score"], 4))
complete = pipeline("text-generation", model="distilbert/distilgpt2")
print(complete("Once upon a time", max_new_tokens=6, do_sample=False)[0]["generated_text"])
