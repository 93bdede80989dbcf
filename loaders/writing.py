"""Writes files without overwriting any, or leaving half of one."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from evotrail.model.errors import InputError, require


@contextmanager
def new_file(path: Path, replace: bool = False) -> Iterator[Path]:
    """Yields a draft, which takes the file's name once it is complete."""
    require(replace or not path.exists(), f"{path} exists. Choose another name, or add --replace.")
    # Unique across processes and threads. It ends as the file does, as writers go by the suffix.
    draft = path.with_name(f".{uuid4().hex[:16]}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_tsv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
