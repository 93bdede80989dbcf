"""From a file, a folder or an archive to a checked study."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from evotrail.loaders import registry
from evotrail.loaders.clinical.attachment import CLINICAL_TABLE, ClinicalAttachment
from evotrail.loaders.clinical.tables import ClinicalTable
from evotrail.loaders.columns import naming
from evotrail.loaders.copy_number.attach import CopyNumbers
from evotrail.loaders.copy_number.attachment import CopyNumberAttachment
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import AddsTo, Format
from evotrail.loaders.recognise import formats_shown
from evotrail.loaders.survey import surveyed
from evotrail.loaders.text import read_head
from evotrail.loaders.values import is_no_patient
from evotrail.model.errors import InputError, require
from evotrail.model.rules import check_study
from evotrail.model.study import Study, SummaryRow

CLINICAL_ONLY = "clinical"  # for --format
UNUSED = "files not used"


@dataclass(frozen=True)
class Content:
    study: Study | None  # None: the input only adds to a loaded study
    clinical: list[ClinicalTable]
    is_built: bool = False  # the study has its trees already, as an export does
    copy_numbers: CopyNumbers | None = None  # to add to a loaded study


def read_input(path: Path | None, options: LoadOptions) -> Content:
    with naming(options.columns):
        return _read_input(path, options)


def _read_input(path: Path | None, options: LoadOptions) -> Content:
    formats = registry.formats_by_name()
    chosen = None if options.format is None else options.format.lower()
    require(chosen in (None, CLINICAL_ONLY, *formats), f"--format must be {_format_names()}.")
    if path is None:
        return _read_additions(Files(Path()), options)
    with surveyed(path, options.objects, _expected_kinds(chosen)) as files:
        name = chosen or _format_of(files)
        if name == CLINICAL_ONLY:
            content = _read_additions(files, options)
            require(content.clinical, f"{path} holds no study, and no table with clin in its name.")
            content.clinical[0].notes += [SummaryRow(UNUSED, file.name) for file in files.unused()]
            return content
        study = _read_study(formats[name], name, files, options)
        check_study(study, path)
        return Content(study, [], formats[name].is_built)


def _read_study(format: Format, name: str, files: Files, options: LoadOptions) -> Study:
    if format.is_built:
        for option, value in (("--panel", options.panels), ("--object", options.objects)):
            require(not value, f"{option} goes with a study's files, not with an export.")
    _refuse_attachments_but(format.takes, options)
    attachments = [
        attachment(files, options)
        for attachment in sorted(registry.attachments(), key=lambda each: each.option)
        if attachment.adds_to in format.takes
    ]
    files.attachments.extend(attachments)

    study = format.read(files, options)
    for patient in () if format.is_built else study.patients:
        problem = f"the row {patient.id!r} is no patient; remove it"
        require(not (patient.id and is_no_patient(patient.id)), f"{files.root}: {problem}.")
    study.note("format", format.name_in_summary(files) or name)
    for part in AddsTo:
        for attachment in attachments:
            if attachment.adds_to is part:
                attachment.attach(study)
        if part in format.after_attaching:
            format.after_attaching[part](study)
    named = (*options.clinical, *options.segments, *options.purity, options.ccf, options.trees)
    given = {file.resolve() for file in (*named, options.drivers.file) if file}
    for file in (file for file in files.unused() if file.resolve() not in given):
        study.note(UNUSED, file.name)
    return study


def _read_additions(files: Files, options: LoadOptions) -> Content:
    _refuse_attachments_but([AddsTo.PEOPLE, AddsTo.COPY_NUMBER], options)
    given = CopyNumberAttachment(files, options).given
    clinical = ClinicalAttachment(files, options).tables
    return Content(None, clinical, copy_numbers=given if any(given) else None)


def _refuse_attachments_but(taken: Collection[AddsTo], options: LoadOptions) -> None:
    for attachment in registry.attachments():
        require(
            attachment.adds_to in taken or not attachment.is_given(options),
            f"{attachment.option} goes with {attachment.goes_with}.",
        )


def _expected_kinds(chosen: str | None) -> tuple[FileKind, ...]:
    if chosen is None:
        return ()
    if chosen == CLINICAL_ONLY:
        return (CLINICAL_TABLE,)
    return registry.formats_by_name()[chosen].shown_by


def _format_of(files: Files) -> str:
    found = [format.name for format in formats_shown(files.kinds, registry.formats())]
    require(
        len(found) <= 1,
        f"{files.root} holds several formats ({', '.join(found)}). Name one file or folder, "
        "or choose with --format.",
    )
    if found:
        return found[0]
    if CLINICAL_TABLE in files.kinds:
        return CLINICAL_ONLY
    for kind in sorted(files.kinds, key=lambda kind: kind.name):
        require(not kind.refusal, f"{files.root} {kind.refusal}")
    require(files.root.is_dir() or read_head(files.root).strip(), f"{files.root} is empty.")
    raise InputError(
        f"The format of {files.root} is not recognised. For a table of mutations, add --column "
        "sample=HEADING --column gene=HEADING. For any other, name its --format, to learn what is "
        f"missing: {_format_names()}."
    )


def _format_names() -> str:
    return f"{', '.join(registry.formats_by_name())} or {CLINICAL_ONLY}"
