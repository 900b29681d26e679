import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

import tagsmith

LIBRARIES = {"sklearn": "sklearn", "nltk": "nltk", "spacy": "spacy", "spark": "pyspark"}


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_importing_tagsmith_loads_no_adapter():
    done = python("import sys, tagsmith; tagsmith.integrations; print(*sys.modules)")
    assert "tagsmith.integrations" in done.stdout.split()
    assert not {*LIBRARIES.values(), "pyarrow"} & set(done.stdout.split())


@pytest.mark.parametrize(("extra", "library"), LIBRARIES.items())
def test_a_missing_library_names_its_extra(extra, library):
    done = python(
        f"import sys; sys.modules[{library!r}] = None; import tagsmith.integrations.{extra}"
    )
    assert f'pip install "tagsmith[{extra}]"' in done.stderr.splitlines()[-1]


def test_a_process_pool_needs_nothing_more(stories):
    model, words = tagsmith.train(stories(20)), [one.words for one in stories(6, 1)]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert list(pool.map(model.tag, words)) == model.tag_many(words)
