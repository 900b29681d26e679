"""Times tagging on a Spark cluster of one core, beside the library on the same tokens.

    python benchmarks/spark.py --corpora CORPORA [--tokens 10000000]

Times are CPU seconds of all processes together. Spark's is that of a whole job on a cached
DataFrame: the driver, rows to Arrow, the Python worker, and tags back to rows. Each figure is the
best of three runs, so that starting up is not counted. Needs the spark extra, Java and psutil.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
from common import arguments_parser, timed
from pyspark.sql import SparkSession, functions

import tagsmith
from tagsmith.integrations import spark as on_spark

SENTENCES_IN_TEXT = 20


def cpu_seconds():
    driver = psutil.Process()
    return sum(sum(one.cpu_times()[:4]) for one in [driver, *driver.children(recursive=True)])


def best_seconds(work):
    return min(timed(work, cpu_seconds)[0] for _ in range(3))


def one_core_cluster():
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ["SPARK_HOME"] = os.path.dirname(pyspark.__file__)
    settings = {
        "spark.ui.enabled": False,
        "spark.executor.memory": "2g",
        "spark.ui.showConsoleProgress": False,
    }
    builder = SparkSession.builder.master("local-cluster[1,1,2048]")
    return builder.config(map=settings).getOrCreate()


def spark_speed(session, model, rows, folder):
    path = Path(folder, f"{type(rows[0]).__name__}.parquet")
    pq.write_table(pa.table({"input": rows}), path)
    frame = session.read.parquet(str(path)).cache()
    tagged = on_spark.tag(frame, model, "input")
    tokens = tagged.select(functions.sum(functions.size("tags"))).first()[0]
    speed = tokens / best_seconds(tagged.write.format("noop").mode("overwrite").save)
    frame.unpersist()
    return speed


def main():
    parser = arguments_parser(__doc__)
    parser.add_argument("--tokens", type=int, default=10_000_000)
    parser.add_argument("--model", default="en")
    arguments = parser.parse_args()

    model = tagsmith.load(arguments.model)
    once = [one.words for one in tagsmith.read(arguments.corpora / "ewt" / "train.conllu.xz")]
    sentences = once * -(-arguments.tokens // sum(map(len, once)))
    texts = [
        " ".join(map(" ".join, sentences[start : start + SENTENCES_IN_TEXT]))
        for start in range(0, len(sentences), SENTENCES_IN_TEXT)
    ]
    in_texts = sum(len(one) for text in texts for one in tagsmith.tokenize(text))
    library = {
        "words": sum(map(len, sentences)) / best_seconds(lambda: model.tag_many(sentences)),
        "text": in_texts / best_seconds(lambda: sum(len(model.tag_text(text)) for text in texts)),
    }
    print("| Column | Library, tokens/s | Spark, tokens/s | Share |\n|---|---:|---:|---:|")
    with one_core_cluster() as session, TemporaryDirectory() as folder:
        for name, rows in {"words": sentences, "text": texts}.items():
            speed = spark_speed(session, model, rows, folder)
            print(f"| {name} | {library[name]:,.0f} | {speed:,.0f} | {speed / library[name]:.2f} |")


if __name__ == "__main__":
    main()
