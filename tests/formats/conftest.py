import pytest

import tagsmith


@pytest.fixture
def file(tmp_path):
    """Makes a file. In its text `…` fills a row up to CoNLL-U's ten columns."""

    def make(content, name="a.txt"):
        if isinstance(content, str):
            content = "\n".join(map(filled, content.split("\n"))).encode()
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True, parents=True)
        path.write_bytes(content)
        return path

    return make


def filled(row):
    return row.replace("…", "\t_" * (9 - row.count("\t")))


@pytest.fixture
def read(file):
    """Reads a text as a file, and gives each sentence as `word/TAG word/TAG`."""

    def shown(content, name="a.txt", **options):
        sentences = tagsmith.read(file(content, name), **options)
        return [" ".join(map("{}/{}".format, one.words, one.tags)) for one in sentences]

    return shown


@pytest.fixture
def small_chunks(monkeypatch):
    """Makes even small files come in many chunks."""
    monkeypatch.setattr("tagsmith.formats.source.CHUNK_BYTES", 600)
