"""A zip of JSON and NumPy arrays, read without trusting it."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import IO, Any, TypeVar

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from tagsmith.core.errors import ModelError
from tagsmith.core.limits import MAX_MODEL_BYTES
from tagsmith.core.sparse import Sparse, bounds_of

FORMAT_VERSION = 1
_MANIFEST = "tagsmith.json"
_CHECKSUM = "checksum"
_MAX_INFLATION = 200  # only the manifest is compressed, and real ones shrink less than 20 times
_LONGEST_HEADER = 4096
_PIECE = 1 << 18

Scalar = TypeVar("Scalar", bound=np.generic)


def write_archive(
    file: IO[bytes], manifest: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """The same content gives the same bytes."""
    text = json.dumps({"format": FORMAT_VERSION, **manifest}, default=lambda scalar: scalar.item())
    members = {_MANIFEST: text.encode()}
    for name, array in arrays.items():
        buffer = io.BytesIO()
        npy.write_array(buffer, np.ascontiguousarray(array), (1, 0), allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    members[_CHECKSUM] = _checksum({name: zlib.crc32(data) for name, data in members.items()})
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            shrinks = name == _MANIFEST and len(zlib.compress(data)) * _MAX_INFLATION > len(data)
            method = zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), data, method)


def sparse_arrays(name: str, matrix: Sparse) -> dict[str, NDArray[Any]]:
    def narrow(numbers: NDArray[Any]) -> NDArray[Any]:
        return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))

    values: NDArray[Any] = matrix.values
    for dtype in (np.float32, np.float16):
        fits = values.itemsize > dtype().itemsize and np.all(abs(values) < np.finfo(dtype).max)
        if fits and np.array_equal(values, narrower := values.astype(dtype)):
            values = narrower
    return {
        f"{name}.lengths": narrow(np.diff(matrix.bounds)),
        f"{name}.columns": narrow(matrix.columns),
        f"{name}.values": values,
    }


class Archive:
    """A fault in the file raises `ModelError`, or one of `ValueError`, `KeyError`, `TypeError`."""

    def __init__(self, file: IO[bytes]) -> None:
        self._members = _read_members(file)
        self.manifest: dict[str, Any] = json.loads(bytes(self._members[_MANIFEST]))

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._members

    def array(self, name: str, dtype: type[Scalar] | None, dimensions: int = 1) -> NDArray[Scalar]:
        """A `dtype` of None takes floats of single or double precision."""
        data = self._members[f"{name}.npy"]
        header = io.BytesIO(data[:_LONGEST_HEADER])
        npy.read_magic(header)
        try:
            shape, transposed, stored = npy.read_array_header_1_0(header)
        except Exception as error:  # NumPy lets the errors of Python's parser through
            raise ValueError(f"{name} has a bad header") from error
        if (
            stored.kind not in "uif"
            or not stored.isnative
            or transposed
            or len(shape) != dimensions
        ):
            raise ValueError(f"{name} has the wrong type or shape")
        array = np.frombuffer(data, stored, offset=header.tell()).reshape(shape)
        if stored == np.float16:  # NumPy is slow at everything on these
            array = array.astype(np.float32)
        if stored.kind == "f" and (stored.itemsize > 8 or not np.isfinite(array).all()):
            raise ValueError(f"{name} has a number that is not finite")
        if dtype is None:
            if stored.kind != "f":
                raise ValueError(f"{name} has the wrong type")
            return array
        return array.astype(dtype, casting="safe", copy=False)

    def sparse(self, name: str) -> Sparse:
        lengths = self.array(f"{name}.lengths", np.int64)
        columns = self.array(f"{name}.columns", np.int32)
        return Sparse(bounds_of(lengths), columns, self.array(f"{name}.values", None))


def strings(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise ValueError("a list of strings holds something else")
    return tuple(value)


def _read_members(file: IO[bytes]) -> dict[str, memoryview]:
    size = file.seek(0, io.SEEK_END)
    try:
        with zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
            if _MANIFEST not in archive.namelist():
                raise ModelError("this is not a tagsmith model")
            if sum(entry.file_size for entry in entries) > min(
                MAX_MODEL_BYTES, _MAX_INFLATION * size
            ):
                raise ModelError("the file would unpack to more than a model can")
            if any(entry.compress_type > zipfile.ZIP_DEFLATED for entry in entries):
                raise ValueError("a member has a foreign compression")
            members = _unpack(archive, entries)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        OverflowError,
    ) as error:
        raise ModelError(f"this is not a tagsmith model, or it is damaged ({error})") from None
    version = json.loads(bytes(members[_MANIFEST]))["format"]
    if version != FORMAT_VERSION:
        raise ModelError(
            f"the model has format {str(version)[:20]}, and this release reads {FORMAT_VERSION}; "
            "upgrade tagsmith"
        )
    sums = {entry.filename: entry.CRC for entry in entries if entry.filename != _CHECKSUM}
    if members[_CHECKSUM] != _checksum(sums):
        raise ValueError("its checksum is wrong")
    return members


def _unpack(archive: zipfile.ZipFile, entries: list[zipfile.ZipInfo]) -> dict[str, memoryview]:
    """Into one array, whose huge pages cost a fraction of the time that `bytes` would."""
    starts = bounds_of([-(-entry.file_size // 64) * 64 for entry in entries]).tolist()
    memory = np.zeros(starts[-1], np.uint8).data
    members = {}
    for entry, start in zip(entries, starts, strict=False):
        end = start
        with archive.open(entry) as member:
            while piece := member.read(_PIECE):
                memory[end : end + len(piece)] = piece
                end += len(piece)
        members[entry.filename] = memory[start:end].toreadonly()
    return members


def _checksum(sums: Mapping[str, int]) -> bytes:
    """Zip checks each member against its CRC. This ties the members together."""
    return b"%08x" % zlib.crc32(json.dumps(sorted(sums.items())).encode())
