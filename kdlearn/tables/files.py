"""From a path to the text of a table, within the size limits."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import charset_normalizer
import numpy as np

MAX_BYTES = 1_000_000_000
BLOCK_BYTES = 2**18
HEAD_LINES = 250
HEAD_BYTES = 2_000_000
LEGACY_ENCODINGS = ["utf_16", "gb18030", "cp1252"]
BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
OTHER_FORMATS = {
    "Weka's ARFF": rb"(%.*\s+)*@relation\s",
    "HTML or XML": rb"<(!doctype|\?xml|html|head|body|table|meta|div|style)\b",
    "JSON": rb'\{\s*"|\[\s*[\[{]',
}


@dataclass(frozen=True)
class Text:
    """A table as UTF-8, whatever it was stored as."""

    source: Path | bytes
    """The file itself if that will do, since pandas reads a file on several cores."""
    form: str
    """What it was stored as, in words."""
    is_guess: bool = False
    """Whether the encoding is."""

    def open(self) -> BinaryIO:
        return self.source.open("rb") if isinstance(self.source, Path) else io.BytesIO(self.source)

    def read(self, most: int = -1) -> bytes:
        with self.open() as file:
            return file.read(most)

    def head(self) -> bytes:
        """The first lines, which are enough to tell how the table is laid out."""
        start = self.read(HEAD_BYTES)
        lines = list(islice(io.BytesIO(start), HEAD_LINES))
        if sum(map(len, lines)) == HEAD_BYTES:
            lines.pop()  # It may have been cut short.
            if len(lines) < 3:
                raise ValueError(f"its first three lines pass the limit of {HEAD_BYTES:,} bytes.")
        return b"".join(lines)

    def blocks(self) -> Iterator[bytes]:
        """Whole lines, a few at a time, which is quicker than holding them all."""
        with self.open() as file:
            while block := file.read(BLOCK_BYTES):
                yield block if block.isascii() else block + file.readline()

    def count(self, character: str) -> int:
        found = (np.frombuffer(block, np.uint8) == ord(character) for block in self.blocks())
        return sum(map(np.count_nonzero, found))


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
    """Open a text file, and guess its encoding if none is given."""
    text = Text(path, "UTF-8 text")
    is_ascii, is_utf8, is_marked = True, True, text.read(3).startswith(BYTE_ORDER_MARKS)
    for block in text.blocks():
        is_ascii &= block.isascii()
        try:
            is_utf8 &= "\0" not in block.decode()
        except UnicodeDecodeError:
            is_utf8 = False
    # Valid UTF-8 is never put to the detector, which can take the € in a short table for cp1252's â‚¬.
    if not is_utf8 or encoding not in (None, "utf-8"):
        text = _recode(text.read(), encoding)
    text, start = replace(text, is_guess=not (encoding or is_ascii or is_marked)), text.read(100_000)
    for name, opening in OTHER_FORMATS.items():
        if re.match(rb"(\xef\xbb\xbf)?\s*(" + opening + rb")", start, re.IGNORECASE):
            raise ValueError(f"this is {name}, which cannot be read. Save the table as CSV.")
    return replace(text, source=with_plain_line_ends(text.read())) if re.search(rb"\r[^\n]", start) else text


def _recode(content: bytes, encoding: str | None) -> Text:
    if encoding is None:
        # Tables look like noise to the default threshold, which was set for prose.
        guess = charset_normalizer.from_bytes(content, cp_isolation=LEGACY_ENCODINGS, threshold=10.0).best()
        encoding = guess.encoding if guess else None
    try:
        if encoding is not None and "\0" not in (decoded := content.decode(encoding)):
            return Text(decoded.encode(), f"{codecs.lookup(encoding).name.upper()} text")
    except (LookupError, TypeError):
        raise ValueError(f'encoding must be a name such as "utf-8" or "cp1252", not {encoding!r}.') from None
    raise ValueError(
        "this is a binary file, or text that holds a NUL byte or has an unusual encoding. "
        'Unpack it if it is compressed, save it as "CSV UTF-8", or pass encoding=.'
    )


def with_plain_line_ends(content: bytes) -> bytes:
    """The same lines, each ending in a line feed."""
    return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n").removesuffix(b"\n") + b"\n"
