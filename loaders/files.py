"""The files of one study, by what each holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.unpack import IRRELEVANT
from evotrail.model import limits
from evotrail.model.errors import InputError, require

_GENERIC_NAMES = {"results", "result", "loci", "table", "tables", "tree", "trees", "output", "map"}
_GENERIC_NAMES |= {"treetable", "treebuilding", "pyclone", "pyclone-vi", "phyclone", "out"}

_Attached = TypeVar("_Attached")


@dataclass(frozen=True)
class Files:
    root: Path  # what the user named
    kinds: Mapping[FileKind, list[Path]] = field(default_factory=dict)
    used: set[Path] = field(default_factory=set)
    attachments: list[object] = field(default_factory=list)  # those that the format takes

    def attached(self, attachment: type[_Attached]) -> _Attached:
        return next(each for each in self.attachments if isinstance(each, attachment))

    def unused(self) -> list[Path]:
        return sorted(set().union(*self.kinds.values()) - self.used)

    def all(self, kind: FileKind) -> list[Path]:
        self.used.update(self.kinds.get(kind, []))
        return self.kinds.get(kind, [])

    def optional(self, kind: FileKind, preferred: str = "") -> Path | None:
        paths = self.kinds.get(kind, [])
        paths = [path for path in paths if path.name.split(".")[0].lower() == preferred] or paths
        require(
            len(paths) <= 1,
            f"{self.root} holds several files of the kind {kind.name}: "
            f"{', '.join(path.name for path in paths[:20])}. Load one of them, or for an R file "
            "choose with --object.",
        )
        self.used.update(paths)
        return paths[0] if paths else None

    def single(self, kind: FileKind) -> Path:
        path = self.optional(kind)
        if path is None:
            raise InputError(f"{self.root} holds no file of the kind {kind.name}.")
        return path

    def beside(self, path: Path, *names: str) -> Path | None:
        """The first of these files that lies in the same folder."""
        for neighbour in map(path.with_name, names):
            if neighbour.is_file():
                self.used.add(neighbour)
                return neighbour
        return None


def files_in(root: Path) -> list[Path]:
    if not root.is_dir():
        return [root]
    files = []
    for number, path in enumerate(root.rglob("*")):
        require(number < limits.FILES, f"{root} holds more than {limits.FILES:,} files.")
        if path.is_file() and not any(map(IRRELEVANT.search, path.relative_to(root).parts)):
            files.append(path)
    return files


def patient_named_by(path: Path) -> str:
    """For tools that write a file for each patient: its name, or else its folder's."""
    parts = [path.name.split(".")[0], *(folder.name for folder in path.absolute().parents)]
    return next((part for part in parts if part and part.lower() not in _GENERIC_NAMES), parts[0])
