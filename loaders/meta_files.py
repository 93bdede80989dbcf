"""cBioPortal's small files of `name: value` lines."""

from pathlib import Path

from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files
from evotrail.loaders.text import numbered_lines

META = FileKind("meta", text=r"(?m)^cancer_study_identifier:")


def clinical_files(files: Files) -> list[Path]:
    """Those that the meta files name."""
    named: list[Path] = []
    for path in files.kinds.get(META, []):
        meta = meta_fields(path)
        if meta.get("datatype") in ("PATIENT_ATTRIBUTES", "SAMPLE_ATTRIBUTES"):
            name = Path(meta.get("data_filename", "")).name or "data"
            named += filter(None, [files.beside(path, name, f"{name}.gz")])
    return named


def meta_fields(path: Path) -> dict[str, str]:
    pairs = (line.partition(":") for _, line in numbered_lines(path))
    return {name.strip(): value.strip() for name, _, value in pairs}
