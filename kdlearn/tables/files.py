"""From a path to text that can be read, within the size limits."""

import codecs
import io
import math
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import charset_normalizer
import numpy as np

MAX_BYTES = 1_000_000_000
MAX_CELLS = 100_000_000
# What the detector may answer, and the codec that then reads the file. Between equally clean readings, the
# first wins: GB2312 is everyday Chinese, but the rest of GB18030 also fits Western bytes such as those of °C.
ENCODINGS = {
    "utf_8": "utf-8-sig",
    "utf_16": "utf-16",
    "gb2312": "gb18030",
    "cp1252": "cp1252",
    "gb18030": "gb18030",
}
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
BLOCK_BYTES = 1 << 18
HEAD_LINES = 250
HEAD_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Text:
    """The text of a table: a file on disk, or bytes in memory."""

    content: Path | bytes
    encoding: str
    line_count: int

    @classmethod
    def from_string(cls, text: str) -> "Text":
        return cls(text.encode(), "utf-8", text.count("\n"))

    def open(self, *, newline: str | None = None) -> TextIO:
        raw = self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)
        return io.TextIOWrapper(raw, encoding=self.encoding, newline=newline)

    def head(self) -> list[str]:
        """The first lines, which are enough to tell how the table is laid out."""
        with self.open(newline="") as file:
            start = file.read(HEAD_CHARACTERS)
        if "\0" in start:
            raise _not_text()
        stream = io.StringIO(start, newline="")
        lines = [line for _ in range(HEAD_LINES) if (line := stream.readline())]
        if stream.tell() == HEAD_CHARACTERS:
            lines.pop()  # It may have been cut short.
            if len(lines) < 3:
                raise ValueError(f"its first three lines pass the limit of {HEAD_CHARACTERS:,} characters.")
        return lines


def check_file(path: Path) -> None:
    """Refuse a path that is not a file of a size that can be loaded."""
    if not path.exists():
        raise FileNotFoundError(
            f"There is no file {path.absolute()}. Check the spelling, or give the file's full path."
        )
    if not path.is_file():
        raise ValueError("this is a folder or a device. Give the path of a file.")
    check_size(path.stat().st_size, MAX_BYTES, "bytes")


def check_size(size: int, limit: int, unit: str) -> None:
    """Refuse a size that is past its limit."""
    if size > limit:
        raise ValueError(f"it holds {size:,} {unit}, and the limit is {limit:,}. Save a smaller part of it.")


def open_text(path: Path, encoding: str | None) -> Text:
    """Count a text file's lines, and guess its encoding if none is given, without holding it in memory."""
    line_count, sample = 0, b""
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            if not sample and block.startswith(UTF16_MARKS):
                sample = block
            elif b"\0" in block and not (encoding or sample.startswith(UTF16_MARKS)):
                raise _not_text()
            elif not sample and not block.isascii():
                block += file.readline(BLOCK_BYTES)
                # The detector reads only a little, so give it the lines that tell encodings apart.
                lines = block.splitlines(keepends=True)
                sample = b"".join(lines[:20] + [line for line in lines[20:] if not line.isascii()])
            line_end = ord("\n" if b"\n" in block else "\r")
            line_count += int(np.count_nonzero(np.frombuffer(block, np.uint8) == line_end))
    return Text(path, encoding or _guess_encoding(sample), line_count)


def check_encoding(encoding: str) -> str:
    """The codec's usual name. UTF-8 may start with a byte-order mark."""
    try:
        "".encode(encoding)  # Refuses a codec that is not for text.
        name = codecs.lookup(encoding).name
    except (LookupError, TypeError):
        raise ValueError(f'encoding must be a name such as "utf-8" or "cp1252", not {encoding!r}.') from None
    return "utf-8-sig" if name == "utf-8" else name


def _guess_encoding(sample: bytes) -> str:
    # Tables look like noise to the default threshold, which was set for prose.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=list(ENCODINGS), threshold=10.0)
    chaos = {name: match.chaos for match in matches for name in match.could_be_from_charset}
    if not chaos:
        raise _not_text()
    # Bytes are hardly ever valid UTF-8 by chance, however the other readings score.
    best = "utf_8" if "utf_8" in chaos else min(ENCODINGS, key=lambda name: chaos.get(name, math.inf))
    return ENCODINGS[best]


def _not_text() -> ValueError:
    return ValueError(
        "this is a binary file, or text in an encoding that cannot be read. "
        'Unpack it if it is compressed, save it as "CSV UTF-8", or pass encoding=.'
    )
