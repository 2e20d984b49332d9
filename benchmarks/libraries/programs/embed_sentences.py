from sentence_transformers import CrossEncoder, SentenceTransformer

sentences = ["A man paddles a canoe.", "Someone rows a boat.", "The market fell on Monday."]
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
embeddings = model.encode(sentences)
print(model.similarity(embeddings, embeddings).tolist())
print(CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2").predict([("boats", each) for each in sentences]))
