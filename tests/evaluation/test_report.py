"""The report as a reader meets it, in headless Chromium."""

import random
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from tagsmith import Sentence
from tagsmith.core.comparison import Comparison
from tagsmith.evaluation.calibration import Calibration, Reliability
from tagsmith.evaluation.report import write_report
from tagsmith.evaluation.run import Run


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs a browser: put chromium or google-chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, which must raise no error and ask for no other file."""
    page = browser.new_page()
    faults, requests = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    path = tmp_path / "report.html"

    def open_report(gold, *predictions, names=("first", "second"), **known_about_model):
        runs = [
            (name, Run(Comparison([sentence.tags for sentence in gold], tags), **known_about_model))
            for name, tags in zip(names, predictions, strict=False)
        ]
        write_report(path, "gold", gold, runs)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []
    assert requests == [path.as_uri()]


def rows(*lines):
    return [line.split() for line in lines]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


WORDS = rows("Owls hunt mice", "We sleep", "Bats fly fast", "Écureuils climb")
GOLD = list(map(Sentence, WORDS, rows("N V N", "P V", "N V A", "N V")))
PREDICTED = rows("N N N", "P V", "N N V", "P V")


def test_headline_scores_have_intervals(show):
    value, interval = show(GOLD, PREDICTED).inner_text("#headlines .figure").split(maxsplit=1)
    low, high = map(float, interval.split("–"))
    assert low < float(value) == 60 < high


def test_a_cell_of_the_heat_map_shows_its_errors(show):
    page = show(GOLD, PREDICTED)
    assert texts(page, "#error-list mark") == ["hunt", "fly", "fast", "Écureuils"]
    page.click("#heat [title='V → N: 2 tokens']")
    assert texts(page, "#error-list mark") == ["hunt", "fly"]
    page.click("#selection")
    assert page.inner_text("#error-count") == "4 tokens"


def test_search_forgives_case_and_puts_direct_hits_first(show):
    page = show(GOLD, PREDICTED)
    page.fill("#search", "FAST")
    assert texts(page, "#error-list mark") == ["fast", "fly"]
    page.fill("#search", "e\u0301cur")
    assert texts(page, "#error-list mark") == ["Écureuils"]


def test_tables_sort_and_lead_to_errors(show):
    page = show(GOLD, PREDICTED)
    page.click("#tags thead >> text=recall")
    assert texts(page, "#tags tbody th") == ["P", "N", "V", "A"]
    page.click("#tags thead >> text=recall")
    assert texts(page, "#tags tbody th") == ["A", "V", "N", "P"]
    page.click("#tags [data-tag=A]")
    assert texts(page, "#error-list mark") == ["fast"]


def test_what_a_model_adds(show):
    page = show(
        GOLD,
        PREDICTED,
        known=np.array([word != "fly" for words in WORDS for word in words]),
        calibration=Calibration(Reliability.of([0.5, 0.95], [False, True]), None),
        history=[{"epoch": epoch, "loss": 1 / epoch, "dev": None} for epoch in (1, 2, 3)],
    )
    assert texts(page, "#vocabulary .bar b") == ["66.67", "0.00"]
    assert page.locator("#calibration-tokens circle").count() == 2
    assert page.locator("#learning circle").count() == 3
    page.select_option("#subset", "unknown")
    assert texts(page, "#error-list mark") == ["fly"]


def test_spans_are_highlighted(show):
    words = rows("Ann left", "Ann saw La Paz")
    gold = list(map(Sentence, words, rows("B-PER O", "B-PER O B-LOC I-LOC")))
    page = show(gold, rows("B-PER O", "B-PER O B-ORG I-ORG"))
    assert texts(page, "#error-list mark.better") == ["La PazLOC"]
    assert texts(page, "#error-list mark.worse") == ["La PazORG"]
    page.click("#types [data-type=PER]")
    assert page.inner_text("#error-count") == "0 tokens in 0 places"


def test_two_models_show_where_they_differ(show):
    page = show(GOLD * 20, PREDICTED * 20, rows("N V N", "N V", "N V V", "N V") * 20)
    assert "second is better, and the difference is significant" in page.inner_text("#difference")
    page.click("#difference >> text=alone is right on 20 tokens")
    assert set(texts(page, "#error-list mark")) == {"We"}
    page.select_option("#subset", "both")
    assert set(texts(page, "#error-list mark")) == {"fast"}


def test_a_perfect_run_has_an_empty_list(show):
    tags = [sentence.tags for sentence in GOLD]
    page = show(GOLD, tags, tags)
    assert page.inner_text("#heat-note") == "No confusions."
    assert "not significant" in page.inner_text("#difference")


def test_corpus_text_stays_text(show):
    words = ["</script><u>one</u>", "<!--", "{{7*7}}&amp;"]
    tags = ['"><u>two</u>', "'<u>", "__proto__"]
    page = show([Sentence(words, tags)], [tags[1:] + tags[:1]], names=["<u>three</u>"])
    assert texts(page, "#error-list mark") == words
    assert sorted(texts(page, "#tags tbody th")) == sorted(tags)
    assert "<u>three</u>" in page.inner_text("h1")
    assert page.locator("u").count() == 0


def test_thousands_of_tags_draw_only_a_screenful(show):
    generator = random.Random(0)
    tags = [f"T{number}" for number in range(3000)]
    gold = [Sentence(["word"] * 20, generator.choices(tags, k=20)) for _ in range(2000)]
    predicted = [["T0", *sentence.tags[1:]] for sentence in gold]
    page = show([*gold, Sentence(["rare"], ["RARE"])], [*predicted, ["T1"]])
    assert page.locator("#heat td").count() == 16 * 16
    assert page.locator("#error-list li").count() == 50
    page.click("#more")
    assert page.locator("#error-list li").count() == 100
    page.fill("#tag-search", "rare")
    page.click("#heat button")
    assert texts(page, "#error-list mark") == ["rare"]
