"""What ships for English: models, vectors, the Penn tag set and a lexicon."""
