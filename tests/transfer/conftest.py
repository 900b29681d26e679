import pytest
from click.testing import CliRunner

import tagsmith
from tagsmith import Sentence
from tagsmith.cli import main

GERMAN = [
    "der/DET Mann/NOUN schläft/VERB ./PUNCT",
    "das/DET Kind/NOUN trinkt/VERB Wasser/NOUN ./PUNCT",
    "der/DET Fisch/NOUN schwimmt/VERB ./PUNCT",
    "das/PRON schmeckt/VERB ./PUNCT",
    "er/PRON sieht/VERB das/DET Schiff/NOUN ./PUNCT",
]


@pytest.fixture(scope="session")
def slashed():
    """Sentences from `word/TAG word word/A|B`."""

    def sentence(line):
        words, _, tags = zip(*(token.partition("/") for token in line.split()), strict=True)
        return Sentence(words, [frozenset(t.split("|")) if "|" in t else t or None for t in tags])

    return lambda *lines: list(map(sentence, lines))


@pytest.fixture(scope="session")
def hmm(slashed):
    return lambda *lines, **settings: tagsmith.train(slashed(*lines), algorithm="hmm", **settings)


@pytest.fixture(scope="session")
def german(hmm):
    return hmm(*GERMAN)


@pytest.fixture(scope="session")
def saxon():
    lines = [
        "de Mann slöppt .",
        "dat Kind drinkt Water .",
        "de Fisk swemmt .",
        "he süht dat Schipp .",
    ]
    return [line.split() for line in lines]


@pytest.fixture(scope="session")
def tables():
    """An HMM's emissions, transitions and frequencies as dicts. `#` is the sentence's edge."""

    def of(model, *, as_shares=False):
        counts = model.counts
        states = [*counts.tags, "#"]
        seen = counts.emissions.to_dense(len(counts.tags)).T
        steps = counts.transitions.to_dense(len(states))
        named = [
            {
                f"{state} {name}": value / (row.sum() if as_shares else 1)
                for state, row in zip(states, table, strict=False)
                for name, value in zip(names, row, strict=True)
                if value
            }
            for table, names in ((seen, counts.words), (steps, states))
        ]
        return *named, dict(zip(counts.words, counts.frequencies, strict=True))

    return of


@pytest.fixture
def run(tmp_path, monkeypatch, german, saxon):
    """Runs a command in a folder with de.model and nds.txt."""
    monkeypatch.chdir(tmp_path)
    german.save("de.model")
    (tmp_path / "nds.txt").write_text("\n".join(map(" ".join, saxon)), "utf-8")
    return lambda line, **more: CliRunner().invoke(main, line, catch_exceptions=False, **more)
