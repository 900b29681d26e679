"""Output files that appear whole or not at all."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tagsmith.core.errors import InputError

StrPath = str | os.PathLike[str]

STANDARD_OUTPUT = ("-", "/dev/stdout")


@contextmanager
def atomic_output(path: StrPath) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only when the block ends without an error.

    Standard output (`-`), pipes and devices cannot be replaced, so they are written directly.
    """
    name = os.fspath(path)
    if name in STANDARD_OUTPUT:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif _is_stream(name):
        with open(name, "ab") as stream:
            yield stream
    else:
        target = Path(os.path.realpath(name))  # a link keeps pointing at the new file
        draft = _create_draft(target, name)
        try:
            with open(draft, "wb") as stream:
                yield stream
            os.replace(draft, target)
        except OSError as error:
            if error.errno and error.filename in (None, draft, str(draft)):
                raise OSError(error.errno, error.strerror, name) from error
            raise
        finally:
            draft.unlink(missing_ok=True)


def require_writable(path: StrPath, *, sparing: Iterable[str | None] = ()) -> None:
    """Raise the `OSError` that writing would, before any work is spent on the content.

    `sparing` names inputs of another kind, which a slip of the hand must not replace.
    """
    name = os.fspath(path)
    if name in STANDARD_OUTPUT:
        return
    inputs = filter(os.path.isfile, filter(None, sparing))
    if os.path.isfile(name) and any(os.path.samefile(name, other) for other in inputs):
        raise InputError("this is one of the inputs; give the output another name", name)
    if not _is_stream(name):
        _create_draft(Path(os.path.realpath(name)), name).unlink()
    elif not os.access(name, os.W_OK):
        raise _refusal(errno.EACCES, name)


def _is_stream(name: str) -> bool:
    if name.startswith(("/dev/fd/", "/dev/stderr", "/proc/self/fd/")):
        return True  # even when the shell opened an ordinary file there
    return os.path.exists(name) and not os.path.isfile(name) and not os.path.isdir(name)


def _create_draft(target: Path, name: str) -> Path:
    """An empty hidden file beside `target`, with the permissions that `target` has."""
    if target.is_dir() or name.endswith(("/", os.sep)):
        raise _refusal(errno.EISDIR, name)
    exists = target.exists()
    if exists and not os.access(target, os.W_OK):
        raise _refusal(errno.EACCES, name)
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.part")
    permissions = stat.S_IMODE(target.stat().st_mode) if exists else 0o666
    try:
        draft.touch(permissions | stat.S_IWUSR, exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from error
    if exists:
        draft.chmod(permissions | stat.S_IWUSR)  # creation took the umask off
    return draft


def _refusal(code: int, name: str) -> OSError:
    return OSError(code, os.strerror(code), name)
