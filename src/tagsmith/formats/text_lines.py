"""The lines of a file that is no corpus: a table, a list of names or word vectors."""

import io
import os
from collections.abc import Iterator

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.formats.source import compressed, open_input, undecodable

SAVE_AS_UTF8 = "save the file as text in the encoding UTF-8"


def text_lines(path: StrPath, encoding: str = "utf-8", remedy: str = SAVE_AS_UTF8) -> Iterator[str]:
    """Each line with its end. `remedy` is the advice for a file in another encoding."""
    name, count = os.fspath(path), 0
    with open_input(name) as raw, compressed(raw, name, "rb") as stream:
        try:
            with io.TextIOWrapper(stream, encoding) as lines:
                for count, line in enumerate(lines, 1):
                    yield line.removeprefix("\ufeff") if count == 1 else line
        except UnicodeDecodeError as error:
            count += error.object.count(b"\n", 0, error.start)
            raise InputError(undecodable(error, encoding, remedy), name, count + 1) from None
        except Exception as error:  # gzip, lzma and bz2 share no type for damaged data
            raise InputError(f"cannot be read: {error}", name) from error
