"""A file's lines, as bytes."""

import bz2
from typing import Any, BinaryIO

import numpy as np
from isal import igzip, igzip_lib

from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array

MAX_LINE_BYTES = 2**20
READ_BYTES = 8 * 2**20
NEWLINE = ord("\n")
_OPENERS: dict[str, Any] = {"gz": igzip.open, "bz2": bz2.open}


def is_compressed(name: str) -> bool:
    return name.rpartition(".")[2] in _OPENERS


def line_ends(data: bytes) -> Array:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == NEWLINE) + 1


def refuse_long_line(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: the line is longer than {MAX_LINE_BYTES >> 20} MB. "
        "Lines must end in LF or CRLF; a CR alone ends none."
    )


class Lines:
    """A window that moves forward over a file's lines, which are decompressed as they are needed."""

    def __init__(self, name: str, stream: BinaryIO) -> None:
        self.name, self.stream = name, _OPENERS.get(name.rpartition(".")[2], lambda plain: plain)(stream)
        self.first, self.data, self.bounds = 1, b"", np.zeros(1, np.int64)

    @property
    def count(self) -> int:
        return self.first + len(self.bounds) - 2

    def take(self, lines: range) -> bytes:
        dropped = min(lines.start - self.first, len(self.bounds) - 1)
        pieces = [self.data[self.bounds[dropped] :]]
        self.first, self.bounds = self.first + dropped, self.bounds[dropped:] - self.bounds[dropped]
        while self.count < lines.stop - 1 and (piece := self._read()):
            pieces.append(piece)
            self.bounds = np.concatenate([self.bounds, line_ends(piece) + self.bounds[-1]])
            if (too_long := np.diff(self.bounds) > MAX_LINE_BYTES).any():
                raise refuse_long_line(self.name, self.first + int(too_long.argmax()))
        self.data = b"".join(pieces)
        return self.data[: self.bounds[min(len(lines), len(self.bounds) - 1)]]

    def _read(self) -> bytes:
        try:
            piece = self.stream.read(READ_BYTES) + self.stream.readline(MAX_LINE_BYTES + 1)
        except (OSError, EOFError, igzip_lib.IsalError) as error:  # type: ignore[misc]  # its stub is wrong
            raise InputError(
                f"{self.name}, after line {self.count}: the compressed file is damaged ({error})."
            ) from None
        return piece if not piece or piece.endswith(b"\n") else piece + b"\n"
