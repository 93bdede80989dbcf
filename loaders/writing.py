"""Writes files without overwriting any, or leaving half of one."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from evotrail.model.errors import InputError, require
from evotrail.model.study import digest_of

OWNER_ONLY = 0o600
LONGEST_STEM = 50  # letters, which may take four bytes each


@contextmanager
def new_file(path: Path, replace: bool = False, public: bool = False) -> Iterator[Path]:
    """Yields a draft, which takes the file's name once it is complete.

    Only its owner can read it, unless it is `public`: simulated, or published already.
    """
    # Unique across processes and threads. It ends as the file does, as writers go by the suffix.
    draft = path.with_name(f".{uuid4().hex[:16]}.{path.name[-20:]}") if path.name else path
    try:
        require(path.is_file() or not path.exists(), f"Cannot write {path}: it is no plain file.")
        require(
            replace or not path.exists(), f"{path} exists. Choose another name, or add --replace."
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            if not public:
                draft.touch(OWNER_ONLY)
            yield draft
            if path.exists():
                draft.chmod(draft.stat().st_mode & path.stat().st_mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {str(path)[:300]}: {error.strerror or error}.") from error


def file_name_for(name: str) -> str:
    """Two names never give the same one.

    >>> file_name_for("lung-2020"), file_name_for("lung 2020")[:10]
    ('lung-2020', 'lung-2020.')
    """
    plain = re.sub(r"[^\w-]", "-", name)[:LONGEST_STEM]
    return name if plain == name != "all-studies" else f"{plain}.{digest_of(name)[:8]}"


def write_tsv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
