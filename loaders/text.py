"""A file's bytes and text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import webencodings

from evotrail.model.errors import InputError, require
from evotrail.model.limits import FILE_BYTES

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 1 << 24
HEAD_BYTES = 1 << 21
NOT_UTF8 = "this is not UTF-8 text. Save the file as UTF-8 (in Excel, 'CSV UTF-8')."


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedIOBase]:
    """The content, less any gzip compression."""
    try:
        with path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {reason}.") from error


def read_bytes(path: Path) -> bytes:
    with _opened(path) as stream:
        # Measured first, so that an oversized file is refused in little memory.
        while stream.read(_CHUNK):
            require(
                stream.tell() <= FILE_BYTES,
                f"{path} holds more than the limit of {FILE_BYTES:,} bytes; split it.",
            )
    with _opened(path) as stream:
        return stream.read()


def read_head(path: Path) -> str:
    """Enough to recognise a format by."""
    with _opened(path) as stream:
        return str(webencodings.decode(stream.read(HEAD_BYTES), "utf-8")[0])


def numbered_lines(path: Path) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_text(path).splitlines()), 1)
    return [(number, line) for number, line in lines if line]


def read_text(path: Path, errors: str = "strict") -> str:
    try:
        text: str = webencodings.decode(read_bytes(path), "utf-8", errors=errors)[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, row {line}: {NOT_UTF8}") from error
    return text
