"""A file's lines as bytes, and the blocks of lines that readers get."""

import bz2
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import numpy as np
from isal import igzip, igzip_lib

from idiom_spark.corpus.parts import Part
from idiom_spark.errors import InputError
from idiom_spark.execution.arrays import Array

MAX_LINE_BYTES = 2**20
READ_BYTES, HEAD_BYTES = 8 * 2**20, 2**16
NEWLINE = ord("\n")
_OPENERS: dict[str, Any] = {"gz": igzip.open, "bz2": bz2.open}


@dataclass(frozen=True)
class Block:
    part: Part
    first: int  # the number of the first line in `data`, from 1
    owned: range
    data: dict[str, bytes]  # by role; each line ends in a newline, and a file that ended earlier gives nothing
    head: dict[str, bytes] = field(default_factory=dict)  # by role: the file's first lines, which may hold a header


@dataclass(frozen=True)
class Layout:
    """A block owns `lines` lines, and also sees `margin` lines on each side, for records that span lines.

    Small files of one `kind` other than None may share a block, with the `divider` between them.
    """

    lines: int
    margin: int = 0
    kind: Callable[[Block], Hashable] | None = None
    divider: bytes = b""


def head_of(data: bytes) -> bytes:
    """The whole lines among the first bytes."""
    return data[: data.rfind(b"\n", 0, HEAD_BYTES) + 1]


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
