"""Each reader and writer, and the tokenizer."""

import re
from collections import deque
from functools import partial

from commands import ewt, oanc, tokens_in
from common import count_tokens, timed
from library import SAMPLE
from results import Report, Row, against, measured

import tagsmith

FORMATS = ("conllu", "columns", "slashed", "trees", "jsonl", "lines", "text")
DOCUMENT_CHARACTERS = 20_000


def formats(bench):
    """each reader and writer, beside conllu"""
    treebank = ewt(bench, "train")
    tokens = tokens_in(treebank)

    def ours():
        return list(tagsmith.read(treebank, "xpos"))

    def theirs():
        import conllu

        return conllu.parse(treebank.read_text("utf-8"))

    def write(format):
        path, sentences = bench.scratch / f"written.{format}", ours()
        seconds = bench.best_seconds(lambda: tagsmith.write(sentences, path, format, column="xpos"))
        return Row(f"`{format}`", seconds, tokens, file_mb=path.stat().st_size / 1e6)

    def read(format):
        path = treebank if format == "conllu" else bench.scratch / f"written.{format}"
        column = "xpos" if format == "conllu" else None

        def work():
            return count_tokens(tagsmith.read(path, column, format=format, needs_tags=False))

        count = work()
        return Row(f"`{format}`", bench.best_seconds(work), count)

    def peer_writes():
        path, sentences = bench.scratch / "peer.conllu", theirs()
        seconds = bench.best_seconds(
            lambda: path.write_text("".join(one.serialize() for one in sentences), "utf-8")
        )
        return Row("the conllu package", seconds, tokens)

    def peer_reads():
        import conllu

        def work():
            with treebank.open(encoding="utf-8") as source:
                return count_tokens(conllu.parse_incr(source))

        return Row("the conllu package", bench.best_seconds(work), tokens)

    for title, note, case, peer_case in [
        ("Writing", "EWT train, from a list of sentences to a file.", write, peer_writes),
        ("Reading", "EWT train, streamed from a file into sentences.", read, peer_reads),
    ]:
        conllu, *others = [measured(partial(case, format)) for format in FORMATS]
        peer = measured(peer_case)
        yield Report(title, note, [*against(peer, "× conllu", [peer, conllu]), *others])


def tokenizer(bench):
    """tokenizing and splitting sentences, beside spaCy"""
    path = oanc(bench)

    def case(name, start, every):
        from tokenization import rebuild, scores

        documents = re.findall(rf"(?s).{{1,{DOCUMENT_CHARACTERS}}}[^\n]*", path.read_text("utf-8"))
        documents = documents[::every]
        split, spelt = start()
        seconds, _ = timed(lambda: deque(map(split, documents), maxlen=0))
        tokens = sum(count_tokens(tagsmith.tokenize(document)) for document in documents)
        text, gold = rebuild(bench.path("ewt", "test"))
        word_f1, _ = scores(gold, spelt(text))
        return Row(name, seconds, tokens, word_f1 / 100)

    def ours():
        tagsmith.tokenize("Imports are not tokenizing.")
        return tagsmith.tokenize, lambda text: [one.words for one in tagsmith.tokenize(text)]

    def theirs():
        from tokenization import spacy_pipeline, spacy_splitter

        pipeline = spacy_pipeline()
        return lambda text: list(pipeline(text).sents), spacy_splitter()

    tokenizers = [("`tokenize`", ours, 1), ("spaCy", theirs, SAMPLE)]
    rows = [measured(partial(case, *one)) for one in tokenizers]
    yield Report(
        "Tokenizing",
        f"One pass over OANC in documents of {DOCUMENT_CHARACTERS:,} characters, beside spaCy's "
        "blank English with its sentencizer, which gets a sample of them. Tokens are counted as "
        "tagsmith splits them. The score is word F1 on EWT test.",
        against(rows[-1], "× spaCy", rows),
    )
