"""Saved models keep opening, and any other file is refused."""

import io
import json
import pickle
import zipfile
from pathlib import Path
from random import Random

import numpy as np
import pytest

import tagsmith
from tagsmith import Sentence, Tagger, TagsmithError
from tagsmith.model.archive import write_archive

SAVED = Path(__file__).with_name("saved")
KINDS = [
    "hmm", "hmm-classroom", "hmm-spans", "hmm-large", "perceptron", "perceptron-textbook",
    "crf-resources", "crf-inputs", "crf-large", "crf-dicts",
]  # fmt: skip


def saved(kind):
    return (SAVED / f"{kind}.model").read_bytes()


def rewritten(kind, name, change):
    """A well-formed file with a right checksum, in which one entry or array has changed."""
    arrays = dict(np.load(io.BytesIO(saved(kind))))
    manifest = json.loads(arrays.pop("tagsmith.json"))
    del arrays["checksum"]
    holder = arrays if name in arrays else manifest
    holder[name] = change(holder[name])
    file = io.BytesIO()
    write_archive(file, manifest, arrays)
    return file.getvalue()


def zipped(members, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def members_of(kind):
    with zipfile.ZipFile(SAVED / f"{kind}.model") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_saved_by_an_earlier_release_gives_the_same_tags(kind):
    rows = [*map(json.loads, (SAVED / f"{kind}.jsonl").read_text().splitlines())]
    sentences = [Sentence(words, columns=columns, document=0) for words, columns, _ in rows]
    tagger = tagsmith.load(SAVED / f"{kind}.model")
    for copy in (
        tagger,
        pickle.loads(pickle.dumps(tagger)),
        Tagger.from_bytes(rewritten(kind, "tags", list)),
    ):
        assert copy.tag_many(sentences) == [tags for *_, tags in rows]


def test_a_cut_file():
    data = saved("perceptron")
    for size in [*range(0, len(data), 97), len(data) - 1]:
        with pytest.raises(TagsmithError):
            Tagger.from_bytes(data[:size])


def test_a_changed_bit_is_refused_unless_it_changes_nothing():
    data, draw = saved("hmm-classroom"), Random(0)
    whole = Tagger.from_bytes(data).to_bytes()
    for place in range(0, len(data), 5):
        changed = bytearray(data)
        changed[place] ^= 1 << draw.randrange(8)
        try:
            tagger = Tagger.from_bytes(bytes(changed))
        except TagsmithError:
            continue
        assert tagger.to_bytes() == whole  # such as a date in the zip


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"owl\tNN\n", "not a tagsmith model"),
        (lambda: pickle.dumps({"a": 1}), "not a tagsmith model"),
        (lambda: zipped({"a.txt": b""}), "not a tagsmith model"),
        (lambda: zipped({"tagsmith.json": b"[]"}), "damaged"),
        (lambda: zipped({"tagsmith.json": b"[" * 100_000}), "damaged"),
        (lambda: zipped({"tagsmith.json": b'{"format": 99}'}), "format 99.*upgrade"),
        (lambda: zipped({"tagsmith.json": b" " * 10**7}, zipfile.ZIP_DEFLATED), "would unpack"),
        (lambda: zipped(members_of("hmm"), zipfile.ZIP_BZIP2), "foreign compression"),
        (lambda: zipped(members_of("hmm") | {"frequencies.npy": b""}), "checksum"),
    ],
)
def test_a_foreign_file(tmp_path, make, message):
    (tmp_path / "m").write_bytes(make())
    with pytest.raises(TagsmithError, match=f"^{tmp_path / 'm'}: .*{message}"):
        tagsmith.load(tmp_path / "m")


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path, tmp_path / "none"):
        with pytest.raises(TagsmithError, match="the bundled models are"):
            tagsmith.load(path)


def shorter(value):
    return value[:-1]


def filled(number):
    return lambda array: np.full(
        array.shape, number, np.float32 if array.dtype.kind == "f" else np.int32
    )


@pytest.mark.parametrize(
    ("kind", "name", "change"),
    [
        ("hmm", "tags", shorter),
        ("hmm", "tags", lambda tags: [1] * len(tags)),
        ("hmm", "words", shorter),
        ("hmm", "emissions.columns", filled(999)),
        ("hmm", "emissions.values", filled(-1)),
        ("hmm", "emissions.lengths", filled(-1)),
        ("hmm", "transitions.values", filled(np.nan)),
        ("hmm", "frequencies", filled(-1)),
        ("hmm", "dictionary", lambda _: {"a": ["NOPE"]}),
        ("hmm", "settings", lambda old: old | {"lowercase": "yes"}),
        ("hmm", "settings", lambda old: old | {"gazetteer": [1]}),
        ("hmm", "settings", lambda old: old | {"run": "this"}),
        ("perceptron", "keys", np.zeros_like),
        ("perceptron", "keys", shorter),
        ("perceptron", "rows.columns", filled(-1)),
        ("perceptron", "rows.values", filled(3e38)),
        ("perceptron", "links", shorter),
        ("perceptron", "links", filled(3e38)),
        ("perceptron", "parts", filled(999)),
        ("perceptron", "tag_of", filled(0)),
        ("perceptron", "peaks", shorter),
        ("perceptron", "sharpness", lambda _: 0),
        ("perceptron", "templates", lambda old: ["input7[0]", *old[1:]]),
        ("crf-resources", "vectors.codes", shorter),
        ("crf-resources", "vectors.scales", filled(3e38)),
        ("crf-resources", "vectors.values", filled(-1)),
        ("crf-resources", "vector_weights", shorter),
        ("crf-resources", "hidden_weights", shorter),
        ("crf-resources", "gazetteer.values", shorter),
        ("crf-large", "pairs.columns", filled(999)),
        ("crf-large", "described", lambda _: True),
        ("crf-large", "basic_units", lambda count: count - 1),
        ("crf-large", "keys", lambda _: np.arange(1, 10**6, dtype=np.uint64) << np.uint64(32)),
    ],
)
def test_wrong_numbers_in_a_well_formed_file(kind, name, change):
    with pytest.raises(TagsmithError, match="damaged"):
        Tagger.from_bytes(rewritten(kind, name, change))
