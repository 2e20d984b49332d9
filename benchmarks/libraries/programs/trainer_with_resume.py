import tempfile

from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments, set_seed

name = "sentence-transformers/all-MiniLM-L6-v2"
tokenizer = AutoTokenizer.from_pretrained(name)
texts = ["a fine film", "dull and far too long", "I loved it", "never again", "a joy", "a waste of an evening"] * 2
data = [{**tokenizer(text), "label": n % 2} for n, text in enumerate(texts)]


def trainer(folder):
    set_seed(0)
    arguments = TrainingArguments(
        folder, max_steps=4, per_device_train_batch_size=4, save_steps=2, logging_steps=1, disable_tqdm=True
    )
    model = AutoModelForSequenceClassification.from_pretrained(name, num_labels=2)
    return Trainer(model, arguments, train_dataset=data, eval_dataset=data, processing_class=tokenizer)


with tempfile.TemporaryDirectory() as folder:
    whole = trainer(folder)
    whole.train()
    resumed = trainer(folder)
    resumed.train(resume_from_checkpoint=f"{folder}/checkpoint-2")
    losses = whole.evaluate()["eval_loss"], resumed.evaluate()["eval_loss"]
    assert abs(losses[0] - losses[1]) < 1e-5, losses
