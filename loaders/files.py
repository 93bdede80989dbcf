"""The files of one study, by what each holds."""

from dataclasses import dataclass, field
from pathlib import Path

from evotrail.model.errors import require

_GENERIC_NAMES = {"results", "result", "loci", "table", "tables", "tree", "trees", "output", "map"}
_GENERIC_NAMES |= {"treetable", "treebuilding", "pyclone", "pyclone-vi", "phyclone", "out"}


@dataclass
class Files:
    root: Path  # what the user named
    kinds: dict[str, list[Path]] = field(default_factory=dict)
    used: set[Path] = field(default_factory=set)

    def all(self, kind: str) -> list[Path]:
        self.used.update(self.kinds.get(kind, []))
        return self.kinds.get(kind, [])

    def optional(self, kind: str, preferred: str = "") -> Path | None:
        paths = self.kinds.get(kind, [])
        paths = [path for path in paths if path.name.split(".")[0].lower() == preferred] or paths
        require(
            len(paths) <= 1,
            f"{self.root} holds several files of the kind {kind}: "
            f"{', '.join(path.name for path in paths[:20])}. Load one of them, or for an R file "
            "choose with --object.",
        )
        self.used.update(paths)
        return paths[0] if paths else None

    def single(self, kind: str) -> Path:
        path = self.optional(kind)
        require(path, f"{self.root} holds no file of the kind {kind}.")
        return Path(str(path))

    def beside(self, path: Path, *names: str) -> Path | None:
        """The first of these files that lies in the same folder."""
        found = next((path.with_name(n) for n in names if path.with_name(n).is_file()), None)
        self.used.update([found] if found else [])
        return found


def patient_named_by(path: Path) -> str:
    """For tools that write a file for each patient: its name, or else its folder's."""
    parts = [path.name.split(".")[0], *(folder.name for folder in path.absolute().parents)]
    return next((part for part in parts if part and part.lower() not in _GENERIC_NAMES), parts[0])
