"""A file's bytes and text."""

import gzip
import zlib
from pathlib import Path

import webencodings

from evotrail.model.errors import InputError, require
from evotrail.model.limits import FILE_BYTES

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 1 << 24


def read_bytes(path: Path) -> bytes:
    """The content, less any gzip compression."""
    too_large = f"{path} holds more than the limit of {FILE_BYTES:,} bytes; split it."
    try:
        require(path.stat().st_size <= FILE_BYTES, too_large)
        content = path.read_bytes()
        if not content.startswith(_GZIP_MAGIC):
            return content
        with gzip.open(path) as stream:
            # Measured first, so that an oversized archive is refused in little memory.
            while stream.read(_CHUNK):
                require(stream.tell() <= FILE_BYTES, too_large)
        return gzip.decompress(content)
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {reason}.") from error


def read_text(path: Path) -> str:
    try:
        text: str = webencodings.decode(read_bytes(path), "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, row {line}: this is not UTF-8 text. Save the file as UTF-8 "
            "(in Excel, 'CSV UTF-8')."
        ) from error
    return text
