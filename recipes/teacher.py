"""Labels sentences with a pretrained BERT, and keeps its answers so that it is asked only once."""

import json
import sys

import numpy as np

MODEL = "dslim/bert-base-NER"
LABELS = ["O", "B-MISC", "I-MISC", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC"]
BATCH_SENTENCES = 16


def probabilities(sentences, cache):
    """`probabilities[word, label]` for each list of words, with columns in `LABELS` order."""
    path = cache / f"{MODEL.replace('/', '--')}.jsonl"
    cache.mkdir(parents=True, exist_ok=True)
    with path.open("a+", encoding="utf-8") as file:
        file.seek(0)
        known = {tuple(words): percents for words, percents in map(json.loads, file)}
        missing = sorted({tuple(words) for words in sentences} - known.keys())
        if missing:
            print(f"{MODEL} labels {len(missing):,} sentences", file=sys.stderr)
            for words, percents in ask(missing):
                known[words] = percents
                print(json.dumps([words, percents], separators=",:"), file=file, flush=True)
    return [np.array(known[tuple(words)]) / 100 for words in sentences]


def ask(sentences):
    """Yields each sentence with the label probabilities, in percent, of its words' first pieces."""
    import torch
    from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForTokenClassification.from_pretrained(MODEL).eval()
    columns = [model.config.label2id[label] for label in LABELS]
    # The inputs of the other layers have outliers, which int8 would blur.
    layers = [
        name
        for name, layer in model.named_modules()
        if isinstance(layer, torch.nn.Linear) and ("attention" in name or "output" in name)
    ]
    model = quantize_dynamic(model, dict.fromkeys(layers, per_channel_dynamic_qconfig))

    def encode(batch, **options):
        return tokenizer(list(map(list, batch)), is_split_into_words=True, **options)

    sentences = sorted(sentences, key=lambda words: len(encode([words]).input_ids[0]))
    for start in range(0, len(sentences), BATCH_SENTENCES):
        batch = sentences[start : start + BATCH_SENTENCES]
        pieces = encode(batch, padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            answers = model(**pieces).logits.softmax(-1)[..., columns].numpy()
        for row, words in enumerate(batch):
            percents = np.zeros((len(words), len(LABELS)), int)
            percents[:, 0] = 100  # for a word of which BERT sees nothing
            for piece, word in reversed(list(enumerate(pieces.word_ids(row)))):
                if word is not None:
                    percents[word] = np.rint(100 * answers[row, piece])
            yield words, percents.tolist()
