import os
import random
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from tagsmith import Sentence
from tagsmith.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def run():
    """Runs the command in this process, and checks its exit status.

    It takes the arguments one by one, or all as one line.
    """

    def invoke(*arguments, status=0, input=None):
        arguments = str(arguments[0]).split() if len(arguments) == 1 else map(str, arguments)
        result = CliRunner().invoke(
            main, [*arguments], input=input, catch_exceptions=False, prog_name="tagsmith"
        )
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora that docs/corpora.md describes."""
    folder = os.environ.get("TAGSMITH_CORPORA")
    if not folder:
        pytest.skip("needs the public corpora: set TAGSMITH_CORPORA (see docs/corpora.md)")
    return Path(folder)


@pytest.fixture(scope="session")
def stories():
    """`stories(count, seed)`: made-up sentences whose tags depend on spelling and on context.

    Their tags are parts of speech, and `columns` also has `ner`. Five sentences are a document.
    """

    def make(count, seed=0):
        draw = random.Random(seed)

        def stem():
            return "".join(draw.choice("bdklmprt") + draw.choice("aeiou") for _ in range(2))

        def phrase():
            if draw.random() < 0.3:
                return [(stem().title(), "PROPN", f"{at}-PER") for at in "BI"[: draw.randint(1, 2)]]
            return [("the", "DET", "O"), (draw.choice(["run", stem() + "ness"]), "NOUN", "O")]

        for number in range(count):
            verb = (draw.choice(["run", stem() + "ed"]), "VERB", "O")
            place = [("in", "ADP", "O"), (stem().title(), "PROPN", "B-LOC")] * draw.randint(0, 1)
            words, tags, entities = zip(*phrase(), verb, *place, (".", "PUNCT", "O"), strict=True)
            columns = {"upos": list(tags), "ner": list(entities)}
            yield Sentence(words, tags, columns=columns, document=number // 5)

    return lambda count, seed=0: list(make(count, seed))


@pytest.fixture(scope="session")
def entity_stories(stories):
    """The same sentences, tagged with their entities."""
    return lambda *size: [one.with_tags(one.columns["ner"]) for one in stories(*size)]
