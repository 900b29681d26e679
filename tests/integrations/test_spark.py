"""On a cluster of two executor processes, which talk over loopback."""

import os
import shutil
import sys

import numpy as np
import pytest

import tagsmith

pyspark = pytest.importorskip("pyspark", reason="needs PySpark: install the spark extra")
if not shutil.which("java"):
    pytest.skip("needs Java, which Spark runs on", allow_module_level=True)

from pyspark.sql import SparkSession

from tagsmith.integrations.spark import tag, train_hmm


@pytest.fixture(scope="module")
def spark():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_HOME", os.path.dirname(pyspark.__file__))
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")  # quick start
        settings = {
            "spark.ui.enabled": False,
            "spark.executor.memory": "512m",
            "spark.sql.execution.arrow.maxRecordsPerBatch": 7,
        }
        with (
            SparkSession.builder.master("local-cluster[2,1,512]")
            .config(map=settings)
            .getOrCreate() as session
        ):
            yield session


@pytest.fixture
def frame_of(spark, tmp_path):
    """A frame of three partitions. The first attempt at one fails after some of its batches."""
    failed = tmp_path / "failed"

    def fail_once(batches):
        task = pyspark.TaskContext.get()
        for number, batch in enumerate(batches):
            if (task.partitionId(), task.attemptNumber(), number) == (1, 0, 2):
                failed.touch()
                raise RuntimeError("this task is meant to fail once")
            yield batch

    def make(rows, schema):
        frame = spark.createDataFrame(spark.sparkContext.parallelize(rows, 3), schema)
        return frame.mapInArrow(fail_once, frame.schema)

    yield make
    assert failed.exists()


def test_words_and_text_get_the_single_process_tags(frame_of, entity_stories):
    model = tagsmith.train(entity_stories(10))
    rows = [(one.words, " ".join(one.words * 2)) for one in entity_stories(90, 1)]
    frame = frame_of([*rows, (None, None), ([], "")], "words array<string>, text string")
    tagged = tag(tag(frame, model, "words"), model, "text", output="tokens")
    *found, null, empty = tagged.collect()
    assert [(row.words, row.text) for row in found] == rows
    assert [row.tags for row in found] == model.tag_many(words for words, _ in rows)
    for row in found:
        tags = [tag for one in model.tag_text(row.text) for tag in one.tags]
        assert [token.tag for token in row.tokens] == tags
        assert [row.text[token.start : token.end] for token in row.tokens] == row.words * 2
    assert (null.tags, null.tokens, empty.tags, empty.tokens) == (None, None, [], [])


@pytest.mark.parametrize("settings", [{}, {"lowercase": True, "unknown": "shapes"}])
def test_the_hmm_is_the_single_process_one(frame_of, entity_stories, settings):
    corpus = [*entity_stories(90), tagsmith.Sentence(["the", "gap"], ["O", None])]
    rows = [(one.words, one.tags) for one in corpus]
    model = train_hmm(frame_of(rows, "words array<string>, tags array<string>"), **settings)
    expected = tagsmith.train(corpus, algorithm="hmm", **settings)
    assert (model.tags, model.counts.words) == (expected.tags, expected.counts.words)
    for table in ("emissions", "transitions", "frequencies"):
        np.testing.assert_equal(getattr(model.counts, table), getattr(expected.counts, table))
    assert model.tag_many(entity_stories(50, 1)) == expected.tag_many(entity_stories(50, 1))


def test_empty_partitions_count_for_nothing(spark):
    rows = spark.sparkContext.parallelize([(["Owls"], ["NNS"])], 2)
    assert train_hmm(spark.createDataFrame(rows, ["words", "tags"])).tag(["Owls"]) == ["NNS"]


def test_wrong_columns_are_refused_before_any_job(spark, stories):
    model = tagsmith.train(stories(5), algorithm="hmm")
    frame = spark.createDataFrame([], "id int, text string, tags string")
    for column, message in {"txt": "no column 'txt'", "id": "is int", "text": "output="}.items():
        with pytest.raises(tagsmith.TagsmithError, match=message):
            tag(frame, model, column)
