"""Runs every python and sh example of the README and docs: in order, a page to an empty folder.

A block that names a missing library is left out, and the page is then reported as skipped.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
LIBRARIES = ("nltk", "pyspark", "sklearn", "spacy")
LOOPBACK = {"SPARK_LOCAL_IP": "127.0.0.1"}

# One process runs a whole page, so that Python blocks share their names.
RUNNER = """
import subprocess
for language, line, code in {blocks!r}:
    print(f"running the example at line {{line}}", flush=True)
    if language == "python":
        exec(compile("\\n" * line + code, {page!r}, "exec"))
    else:
        subprocess.run(["bash", "-e", "-c", code], check=True)
"""


def fences(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [(one.info, one.map[0] + 1, one.content) for one in tokens if one.type == "fence"]


def examples(page):
    return [block for block in fences(page) if block[0] in ("python", "sh")]


def missing_for(code):
    imported = " ".join(re.findall(r"(?m)^\s*(?:from|import) .*", code))
    needed = [name for name in LIBRARIES if name.removeprefix("py") in imported.lower()]
    missing = {name for name in needed if not find_spec(name)}
    return missing | ({"Java"} if "pyspark" in needed and not shutil.which("java") else set())


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """`python` and `tagsmith` are those under test, whatever the PATH holds."""
    programs = tmp_path_factory.mktemp("programs")
    for name, arguments in {"python": "", "tagsmith": "-m tagsmith"}.items():
        script = programs / name
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {arguments} "$@"\n')
        script.chmod(0o755)
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    return {**os.environ, "PATH": path, "PYSPARK_PYTHON": sys.executable, **LOOPBACK}


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=name_of)
def test_examples_run(page, environment, tmp_path):
    blocks = [block for block in examples(page) if not missing_for(block[2])]
    done = subprocess.run(
        [sys.executable, "-c", RUNNER.format(blocks=blocks, page=str(page))],
        cwd=tmp_path,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=600,
    )
    assert done.returncode == 0, done.stdout[-4000:]
    if missing := {name for _, _, code in examples(page) for name in missing_for(code)}:
        pytest.skip(f"some examples of {name_of(page)} need {', '.join(sorted(missing))}")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_no_example_escapes_under_another_name(page):
    assert not {language for language, _, _ in fences(page)} & {"py", "python3", "bash", "shell"}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    inline = [token for block in blocks for token in block.children or ()]
    targets = {token.attrs.get("href") or token.attrs.get("src") or "" for token in inline}
    local = {target.partition("#")[0] for target in targets if ":" not in target}
    assert [name for name in local if not (page.parent / name).exists()] == []
