"""Unpacks an input and recognises each of its files, once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from evotrail.loaders import registry
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files, files_in
from evotrail.loaders.recognise import formats_shown, kind_of
from evotrail.loaders.unpack import (
    ARCHIVES,
    IRRELEVANT,
    R_FILE,
    panels_folder,
    unpack_archive,
    unpack_r,
)
from evotrail.model.errors import InputError, require

PICKLE = FileKind(
    "pickle",
    suffixes=(".npy", ".npz", ".pkl", ".pickle"),
    refusal="is a pickle, which can run code when read. Save it as a table instead.",
)
LFS_POINTER = FileKind(
    "lfs-pointer",
    text=r"\Aversion https://git-lfs",
    refusal="is only a pointer to its data, in Git LFS. Run `git lfs pull` in that clone.",
)


@contextmanager
def surveyed(path: Path, objects: list[str], expected: Sequence[FileKind]) -> Iterator[Files]:
    """A lone file of none of the `expected` kinds is taken as the first of them."""
    require(path.exists(), f"{path} does not exist.")
    with TemporaryDirectory() as scratch:
        unpacked = Path(scratch, path.name)
        try:
            yield _survey(path, unpacked, objects, expected)
        except InputError as error:
            raise InputError(str(error).replace(str(unpacked), str(path))) from error


def _survey(path: Path, unpacked: Path, objects: list[str], expected: Sequence[FileKind]) -> Files:
    if path.name.lower().endswith(ARCHIVES):
        unpack_archive(path, unpacked)
    root = unpacked if unpacked.exists() else path
    everything = files_in(root)
    if unpacked.exists() and panels_folder(path).is_dir():
        everything += files_in(panels_folder(path))
    kinds = _recognised(f for f in everything if f == root or not IRRELEVANT.search(f.name))
    for file, kind in kinds.items():
        require(kind is not LFS_POINTER, f"{file} {LFS_POINTER.refusal}")

    # An R file beside a study is most often a copy of it, so it is opened only on request.
    r_files = [file for file, kind in kinds.items() if kind is R_FILE]
    opened = []
    if r_files and (objects or not formats_shown(set(kinds.values()), registry.formats())):
        tables = {table for file in r_files for table in unpack_r(file, unpacked, objects)}
        kinds = {file: kind for file, kind in kinds.items() if kind is not R_FILE}
        kinds |= _recognised(table for table in tables if not IRRELEVANT.search(table.name))
        root, opened = unpacked, r_files

    if expected and root.is_file() and kinds.get(root) not in expected:
        kinds = {root: expected[0]}
    by_kind = defaultdict(list)
    for file in sorted(kinds):
        by_kind[kinds[file]].append(file)
    others = [file for file in everything if file not in kinds and file not in opened]
    return Files(root, dict(by_kind), others=others)


def _recognised(files: Iterable[Path]) -> dict[Path, FileKind]:
    known = [R_FILE, PICKLE, LFS_POINTER, *registry.file_kinds()]
    kinds = {file: kind_of(file, known) for file in sorted(files)}
    return {file: kind for file, kind in kinds.items() if kind}
