"""evotrail's own format: a built study as JSON."""

import gzip
from pathlib import Path

import msgspec

from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import AddsTo, Format
from evotrail.loaders.text import read_bytes
from evotrail.model import schema
from evotrail.model.errors import InputError, require
from evotrail.model.migrations import Document, migrate_patient
from evotrail.model.names import natural_order
from evotrail.model.study import Patient, Study

EXPORT = FileKind("export", text=r'\A\s*\{\s*"evotrail_study"', outranks=("mastro",))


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
        schema.FORMAT,
        study.patients,
        study.panels,
        study.cancer_type,
        study.options,
        study.left_out,
    )
    text = msgspec.json.encode(content, order="deterministic") + b"\n"
    path.write_bytes(gzip.compress(text, 6, mtime=0) if path.suffix == ".gz" else text)


def read(files: Files, _: LoadOptions) -> Study:
    path = files.single(EXPORT)
    text = read_bytes(path)
    renames: dict[str, str] = {}
    try:
        version = msgspec.json.decode(text, type=_Version).evotrail_study
        require(
            version <= schema.FORMAT, f"{path} was written by a newer evotrail. Upgrade evotrail."
        )
        if version == schema.FORMAT:
            content = msgspec.json.decode(text, type=_File)
        else:
            document = msgspec.json.decode(text)
            renames = _migrate(document, version)
            content = msgspec.convert(document, _File)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a valid export: {error}") from error
    for patient in content.patients:
        clones = [clone.id for clone in patient.clones]
        require(
            clones == sorted(clones, key=natural_order),
            f"{path}, patient {patient.id}: the clones must be sorted by id.",
        )
    study = Study(
        content.patients,
        content.panels,
        cancer_type=content.cancer_type,
        options=content.options,
        left_out=content.left_out,
    )
    for old, new in renames.items():
        study.note("clinical columns renamed, as evotrail uses their names", f"{old} is {new}")
    return study


def _migrate(document: Document, version: int) -> dict[str, str]:
    """Brings an older export to today's format. Returns its clinical columns' new names."""
    try:
        patients = document["patients"]
        samples = [sample for patient in patients for sample in patient.get("samples", [])]
        holders = [holder for holder in (*patients, *samples) if "clinical" in holder]
        columns = {column for holder in holders for column in holder["clinical"]}
        renames = schema.clinical_renames(columns, version)
        for holder in holders:
            values = holder["clinical"].items()
            holder["clinical"] = {renames.get(column, column): value for column, value in values}
        for patient in patients:
            migrate_patient(patient, version)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        # Nothing has checked the document yet, so a migration can trip over any part of it.
        problem = f"it does not fit format {version} ({type(error).__name__}: {error})"
        raise msgspec.ValidationError(problem) from error
    return renames


FORMAT = Format(
    names=("evotrail",), read=read, shown_by=(EXPORT,), takes=(AddsTo.PEOPLE,), is_built=True
)
