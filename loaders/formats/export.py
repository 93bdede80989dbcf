"""evotrail's own format: a built study as JSON."""

import gzip
from pathlib import Path

import msgspec

from evotrail.loaders.files import Files
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.text import read_bytes
from evotrail.model.errors import InputError, require
from evotrail.model.names import natural_order
from evotrail.model.study import Patient, Study

VERSION = 1


class _Version(msgspec.Struct):
    evotrail_study: int


class _File(_Version, forbid_unknown_fields=True):
    patients: list[Patient]
    panels: dict[str, list[str]]
    cancer_type: str | None = None
    options: dict[str, bool | int | str] = {}
    left_out: dict[str, int] = {}


def write(path: Path, study: Study) -> None:
    content = _File(
        VERSION, study.patients, study.panels, study.cancer_type, study.options, study.left_out
    )
    text = msgspec.json.encode(content, order="deterministic") + b"\n"
    path.write_bytes(gzip.compress(text, 6, mtime=0) if path.suffix == ".gz" else text)


def read(files: Files, _: LoadOptions) -> Study:
    path = files.single("export")
    text = read_bytes(path)
    try:
        version = msgspec.json.decode(text, type=_Version).evotrail_study
        require(version <= VERSION, f"{path} was written by a newer evotrail. Upgrade evotrail.")
        content = msgspec.json.decode(text, type=_File)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not a valid export: {error}") from error
    for patient in content.patients:
        clones = [clone.id for clone in patient.clones]
        require(
            clones == sorted(clones, key=natural_order),
            f"{path}, patient {patient.id}: the clones must be sorted by id.",
        )
    return Study(
        content.patients,
        content.panels,
        cancer_type=content.cancer_type,
        options=content.options,
        left_out=content.left_out,
    )
