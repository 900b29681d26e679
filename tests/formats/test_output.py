import gzip
import os
import resource
import signal
import subprocess
import sys

import pytest

from tagsmith.core.output import atomic_output, require_writable

ROWS = "a\tX\nb\tY\n\n"
SLASHED = b"a/X b/Y\n"


def start(*arguments, **keywords):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-m", "tagsmith", *arguments], **pipes, **keywords)


def test_a_bad_row_leaves_the_old_output(run, file, tmp_path, small_chunks):
    output = file("old", "b.jsonl")
    result = run("convert", file(ROWS * 500 + "c\n"), "-o", output, status=1)
    assert result.stderr.count("\n") == 1 and "line 1501" in result.stderr
    assert output.read_text() == "old"
    assert sorted(os.listdir(tmp_path)) == ["a.txt", "b.jsonl"]


def test_a_full_disk_leaves_the_old_output(file, tmp_path):
    def shrink_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    output = file("old", "b.conllu")
    process = start("convert", file(ROWS.encode() * 50_000), "-o", output, preexec_fn=shrink_disk)
    assert process.communicate()[1] == f"Error: {output}: File too large\n".encode()
    assert process.returncode == 1 and output.read_text() == "old"
    assert len(os.listdir(tmp_path)) == 2


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_kill_leaves_the_old_output(file, tmp_path, stop):
    output = file("old", "b.conllu")
    with start(
        "convert", "-o", output, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        process.stdin.write(ROWS.encode() * 200_000)  # returns once most of it has been converted
        process.stdin.flush()
        process.send_signal(stop)
        assert process.wait() != 0
        assert b"Traceback" not in process.stderr.read()
    assert output.read_text() == "old"
    assert stop == signal.SIGKILL or os.listdir(tmp_path) == ["b.conllu"]


def test_output_onto_its_own_input(run, file, small_chunks):
    path = file(gzip.compress(ROWS.encode() * 500), "a.gz")
    run("convert", path, "--to", "slashed", "-o", path)
    assert gzip.decompress(path.read_bytes()) == SLASHED * 500


def test_links_and_permissions_stay(file, tmp_path):
    target, link = file("old"), tmp_path / "link"
    target.chmod(0o640)
    link.symlink_to(target)
    with atomic_output(link) as stream:
        stream.write(b"new")
    assert link.is_symlink() and target.read_text() == "new"
    assert target.stat().st_mode & 0o777 == 0o640


def test_an_unwritable_path_is_found_beforehand(tmp_path):
    for path in (tmp_path, tmp_path / "absent" / "a"):
        with pytest.raises(OSError, match=path.name):
            require_writable(path)
    require_writable(tmp_path / "a")
    assert not os.listdir(tmp_path)


def test_output_to_pipes(run, file, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reading = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    run("convert", file(ROWS), "--to", "slashed", "-o", tmp_path / "pipe")
    assert os.read(reading, 100) == SLASHED
    os.close(reading)
    assert (
        run("convert", file(ROWS), "--to", "slashed", "-o", "/dev/stdout").stdout_bytes == SLASHED
    )


def test_a_reader_that_leaves_ends_it_quietly(file):
    with start("convert", file(ROWS.encode() * 200_000), "--to", "slashed") as process:
        assert process.stdout.readline() == SLASHED
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("flags", "question"),
    [(["--from", "lines"], b"a b\n"), ([], ROWS.encode()), (["--from", "text"], b"a\nb\n\n")],
)
def test_a_pipe_is_answered_as_it_comes(flags, question):
    with start("convert", *flags, "--to", "lines") as process:
        for _ in range(3):
            process.stdin.write(question)
            process.stdin.flush()
            assert process.stdout.readline() == b"a b\n"


def test_files_that_share_an_output_keep_their_sentences_apart(run, file):
    paths = [file("", "0.txt"), file("\ufeffa\tX", "1.tsv"), file("\ufeffb\tY\n", "2.tsv")]
    output = run("convert", *paths, file("c/Z d/Z\n", "3.txt")).stdout
    assert output == "\ufeffa\tX\n\nb\tY\n\nc\tZ\nd\tZ\n\n"


def test_the_output_s_name_gives_its_format(run, file, tmp_path):
    run("convert", file(ROWS), "-o", tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text("utf-8-sig") == "sentence,word,tag\n1,a,X\n1,b,Y\n"
    run("convert", tmp_path / "b.csv", "-o", tmp_path / "c.tsv")
    assert (tmp_path / "c.tsv").read_text() == ROWS


@pytest.mark.parametrize(
    "line",
    [
        "evaluate {0} -m en-hmm --html {0}",
        "adopt en-hmm {0} -o {0}",
        "merge en-hmm --target {0} -o {0}",
        "worksheet en-hmm {0} -o {0}",
        "inspect {0} -o {0}",
    ],
)
def test_an_input_is_not_replaced_by_an_output_of_another_kind(run, file, line):
    path = file("Owls\tNNS\n")
    assert "one of the inputs" in run(*line.format(path).split(), status=1).stderr
    assert path.read_text() == "Owls\tNNS\n"


def test_an_output_holds_what_its_name_says(run, file, tmp_path):
    path = file("Owls\tNNS\n")
    assert ".csv" in run("convert", path, "-o", tmp_path / "a.xlsx", status=2).stderr
    run("convert", path, "-o", tmp_path / "a.json")
    assert '"tags": ["NNS"]' in (tmp_path / "a.json").read_text()
    run("inspect", "en-hmm", "--table", "transitions", "-o", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().startswith("previous,tag,probability\n<s>,$,")
