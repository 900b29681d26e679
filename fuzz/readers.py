"""Any file is read, checked, converted and tagged, or refused with a `TagsmithError`.

The first four bytes choose the file's name, the options and what is done. The rest is the file.
"""

import gzip
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import harness

with harness.instrumented():
    import tagsmith
    from tagsmith.cli.chain import Chain
    from tagsmith.english import load_lexicon
    from tagsmith.formats import source
    from tagsmith.formats.convert import convert
    from tagsmith.formats.names import read_names
    from tagsmith.formats.options import FORMATS
    from tagsmith.formats.problems import Check
    from tagsmith.formats.stream import Target, rewrite
    from tagsmith.formats.tag_parser import load_tag_map
    from tagsmith.formats.vectors import read_vectors

    for module in ("text", "conllu", "columns", "slashed", "trees", "jsonl"):
        import_module(f"tagsmith.formats.{module}")

FOLDER = harness.scratch()
TAGGER = tagsmith.load(Path(__file__).parent.parent / "tests/model/saved/hmm-spans.model")
REST = "\t_" * 5
FILES = {
    "a.conllu": f"# newdoc\n# text = zum Eis\n1-2\tzum\t_\t_{REST}\t_\n1\tzu\t_\tADP{REST}\tNER=O\n"
    f"2\tdem\t_\tDET{REST}\t_\n2.1\tx\t_\t_{REST}\t_\n3\tEis\t_\tNOUN{REST}\tSpaceAfter=No\n\n",
    "a.tsv": "\ufeffword\ttag\r\n# note\r\nLa Paz\tB-LOC\r\n#\tO\r\n\r\nok\tO\r\n",
    "a.conll": "-DOCSTART- -X- O\n\nAda NNP B-PER\nBerg NNP I-PER\nrows VBZ O\n\nJa X O\n",
    "a.csv": 'Title\nSentence #,Word,Tag\n1,"a,""b",N\n,",",P\n2,c,V\n',
    "a.pos": "[ the/DT ice/NN ]\nmelts/VBZ open/JJ|VBN 1\\/2/CD ./.\n======\n\nkm/h/NN //SYM\n",
    "a.mrg": "( (S (NP (DT The) (NN owl)) (VP (VBZ naps) (NP (-NONE- *T*))) (. .)) )\n(X (A b))\n",
    "a.jsonl": '{"text": "Ada rows.", "spans": [{"start": 0, "end": 3, "label": "PER"}]}\n'
    '{"text": "In Oslo", "entities": [[3, 7, "LOC"]]}\n',
    "b.jsonl": '{"tokens": ["a", "é"], "tags": ["N", null], "document": 1}\n',
    "a.txt": "Owls hoot. “It isn’t far,” Dr. Oak said.\n\nWe row .\n",
    "a.vec": "2 2\nowl 0.5 -1e-3\nLa Paz 1 2\n",
    "a": "1\towl\tN|V\n2\tnaps\t_\n\n1\tx\tN\n",
    "a.tsv.gz": "owl\tN\n",
}
OPTIONS = [
    {},
    *({"format": format} for format in FORMATS),
    *({"column": column} for column in (1, "1+2", "upos+feats", "misc:NER", "tag")),
    *({"separator": separator} for separator in "; _"),
    *({"encoding": encoding} for encoding in ("latin-1", "utf-16")),
    {"header": True},
    {"header": False},
    {"alternatives": True, "gaps": True},
    {"widen_spans": True},
    {"word_column": 1, "sentence_column": 0},
    {"tag_map": {"N": "NOUN", "O": None}},
    {"needs_tags": False, "prefer_text": True},
]


def iterate(corpus, _):
    for sentence in corpus:
        assert len(sentence.words) == len(sentence.tags) > 0
        assert all(len(column) == len(sentence) for column in sentence.columns.values())
        assert all(span.end <= len(sentence) for span in sentence.spans)


def tag(corpus, format, append):
    chain = Chain([TAGGER], {}, append, False)
    rewrite(corpus, Target(FOLDER / "out", format, adds_tags=True), chain)


def read_as_tables(corpus, _):
    for reader in (load_tag_map, load_lexicon, read_names, read_vectors):
        with suppress(tagsmith.TagsmithError):
            reader(corpus.paths[0])


USES = [
    iterate,
    lambda corpus, _: list(Check(corpus)),
    lambda corpus, format: convert(corpus, Target(FOLDER / "out", format)),
    lambda corpus, format: tagsmith.write(corpus, FOLDER / "out", format),
    lambda corpus, format: tag(corpus, format, append=False),
    lambda corpus, format: tag(corpus, format, append=True),
    read_as_tables,
]


def target(data):
    choices = ([*FILES], OPTIONS, USES, (None, *FORMATS))
    if len(data) < len(choices):
        return
    name, options, use, format = (
        each[byte % len(each)] for each, byte in zip(choices, data, strict=False)
    )
    source.CHUNK_BYTES = 64 if data[3] > 127 else 1 << 18  # so that short files have seams too
    (FOLDER / name).write_bytes(data[len(choices) :])
    with suppress(tagsmith.TagsmithError):
        use(tagsmith.read(FOLDER / name, **options), format)


def seeds():
    for number, (name, text) in enumerate(FILES.items()):
        content = gzip.compress(text.encode(), mtime=0) if name.endswith("gz") else text.encode()
        for use in range(len(USES)):
            yield bytes([number, 0, use, 128 * (use % 2)]) + content


harness.run(target, seeds(), longest=1024)
