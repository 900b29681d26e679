"""Any bytes give ascending tokens, and any text gives tokens that lose nothing but white space."""

import harness

with harness.instrumented():
    from tagsmith.text import default_tokenizer

TOKENIZER = default_tokenizer(["approx.", "Abb."])
SEEDS = [
    "Dr. Oak sells nuts, e.g. pecans. He began in 1998. It pays.\n\nSo?! I cannot...",
    "“It isn’t far,” we'd said (at 5:30 p.m.) -- $1,000.50 or 20% off; gonna pay :-)",
    "Look (https://example.org/a?b=1). Mail jo@example.org, #tag @you, www.example.org/x.",
    "ok👩‍👩‍👧🇫🇮🇸🇪 e\u0301 \u00a0\u2028 猫が好き。犬も！ \ud800 \0",
    "So\r\n- one\r\n* two\n1. U.S. 544-3333",
]


def ascend(edges, end):
    assert [0, *edges, end] == sorted([0, *edges, end])


def target(data):
    (_, starts, ends), bounds, *_ = TOKENIZER.scan(data).batch
    ascend([edge for token in zip(starts, ends, strict=True) for edge in token], len(data))
    ascend(bounds.tolist(), len(starts))
    ascend([TOKENIZER.cut(data)], len(data))

    text = data.decode(errors="surrogateescape")
    words = []
    for sentence in TOKENIZER(text):
        assert sentence.words == [text[start:end] for start, end in sentence.offsets]
        words += sentence.words
    assert all(words)
    assert "".join(words) == "".join(text.split())


harness.run(target, [seed.encode(errors="surrogatepass") for seed in SEEDS], longest=1024)
