"""The files of one study, by what each holds."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from evotrail.loaders.file_kinds import FileKind
from evotrail.model import limits
from evotrail.model.errors import InputError, require

_GENERIC_NAMES = {"results", "result", "loci", "table", "tables", "tree", "trees", "output", "map"}
_GENERIC_NAMES |= {"treetable", "treebuilding", "pyclone", "pyclone-vi", "phyclone", "out"}
_GENERIC_NAMES |= {
    "variants",
    "somatic",
    "calls",
    "mutations",
    "vcf",
    "maf",
    "filtered",
    "annotated",
}

_TOOLS_WORDS = re.compile(
    r"([-_.](maf|vcf|txt|tsv|csv|xlsx|gz|bgz|vep|snpeff|ann|annotated|funcotated|somatic|snvs?|"
    r"indels?|filtered|pass|mutect2?|strelka2?|sage|pave|purple|hg\d\d|multianno))+$",
    re.IGNORECASE,
)

_Attached = TypeVar("_Attached")


@dataclass(frozen=True)
class Files:
    root: Path  # what the user named
    kinds: Mapping[FileKind, list[Path]] = field(default_factory=dict)
    used: set[Path] = field(default_factory=set)
    others: list[Path] = field(default_factory=list)  # of no kind that we read
    attachments: list[object] = field(default_factory=list)  # those that the format takes

    def attached(self, attachment: type[_Attached]) -> _Attached:
        return next(each for each in self.attachments if isinstance(each, attachment))

    def unused(self) -> list[Path]:
        return sorted(set(self.others).union(*self.kinds.values()) - self.used)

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
        """The first of these files that lies in the same folder, in any letter case."""
        exact = [neighbour for neighbour in map(path.with_name, names) if neighbour.is_file()]
        by_case = {} if exact else {other.name.lower(): other for other in path.parent.iterdir()}
        found = exact or [by_case[name.lower()] for name in names if name.lower() in by_case]
        self.used.update(found[:1])
        return found[0] if found else None


def files_in(root: Path) -> list[Path]:
    """Less the hidden ones."""
    if not root.is_dir():
        return [root]
    files = []
    for number, path in enumerate(root.rglob("*")):
        require(number < limits.FILES, f"{root} holds more than {limits.FILES:,} files.")
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(root).parts):
            files.append(path)
    return files


def patient_named_by(path: Path) -> str:
    """For tools that write a file for each patient: its name, or else its folder's."""
    parts = [path.name.split(".")[0], *(folder.name for folder in path.absolute().parents)]
    return next((part for part in parts if part and part.lower() not in _GENERIC_NAMES), parts[0])


def samples_named_by(paths: Sequence[Path]) -> dict[Path, str]:
    """For files that do not name their sample: the file's name, less the words that tools add.

    Files of one name in one folder are one sample's, such as its substitutions and its indels.

    >>> paths = [Path("a/P1.R1.vep.maf"), Path("b/x.snvs.vcf.gz"), Path("c/x.snvs.vcf.gz")]
    >>> list(samples_named_by(paths).values())
    ['P1.R1', 'b_x', 'c_x']
    """

    def folder_of(path: Path) -> str:
        names = (folder.name for folder in path.absolute().parents)
        return next((name for name in names if name.lower() not in _GENERIC_NAMES), "")

    stems = {path: _TOOLS_WORDS.sub("", f".{path.name}")[1:] for path in paths}
    stems = {
        p: folder_of(p) if stem.lower() in {"", *_GENERIC_NAMES} else stem
        for p, stem in stems.items()
    }
    folders = defaultdict(set)
    for path, stem in stems.items():
        folders[stem].add(folder_of(path))
    return {
        path: f"{folder_of(path)}_{stem}" if len(folders[stem]) > 1 else stem or path.name
        for path, stem in stems.items()
    }
