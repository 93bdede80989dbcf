"""Segments and purity as an attachment: those that are named, or else those among the files."""

import re
from pathlib import Path

from evotrail.loaders.copy_number import purity, segments
from evotrail.loaders.copy_number.attach import CopyNumbers, attach_copy_numbers
from evotrail.loaders.file_kinds import FileKind, Head
from evotrail.loaders.files import Files, files_in
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import AddsTo, Attachment
from evotrail.loaders.recognise import kind_of
from evotrail.model.errors import require
from evotrail.model.study import Study

_PURITY_NAME = re.compile("purit|ploidy|cellular|confints|metrics|abs_tables|summary")
# What callers write beside their segments, under the same headings.
_BY_PRODUCT = re.compile(
    r"\.cn[nr]\b|bintest|segments_raw|germline|purple\.segment|_purity\.(cncf|seg)|_extended|"
    r"purity\.range|alternative_solutions"
)


def _holds_purity(head: Head) -> bool:
    """A clinical table may have a purity too, so the name must say so."""
    is_named = _PURITY_NAME.search(head.name) and "clin" not in head.name
    return bool(is_named) and head.has_heading(*purity.PURITY_HEADINGS)


_ANY_COPIES = [
    heading for name in ("minor", "total", "log_ratio") for heading in segments.COPIES[name]
]
SEGMENTS = FileKind("segments", columns=[segments.PLACE | {"copies": _ANY_COPIES}])
PURITY = FileKind(
    "purity",
    text=f"{purity.PURITY_LINE}|{purity.CONTAMINATION_LINE.removeprefix('(?m)')}",
    guess=_holds_purity,
    outranks=("clinical",),
)


class CopyNumberAttachment(Attachment):
    option = "--segments or --purity"
    adds_to = AddsTo.COPY_NUMBER
    goes_with = "a study's files or a loaded study, not with an export"
    file_kinds = (SEGMENTS, PURITY)

    def __init__(self, files: Files, options: LoadOptions) -> None:
        super().__init__(files, options)
        self.given = CopyNumbers([], [])
        if options.skip_segments:
            return
        segment_files = _named(options.segments, SEGMENTS) or _main(files.kinds.get(SEGMENTS, []))
        purity_files = _named(options.purity, PURITY)
        if not purity_files:
            folders = [path for path in options.segments if path.is_dir()]
            purity_files = [file for folder in folders for file in _of_kind(folder, PURITY)]
            clinical = {file.resolve() for file in options.clinical}
            found = _main(files.kinds.get(PURITY, []))
            purity_files = purity_files or [
                file for file in found if file.resolve() not in clinical
            ]
        files.used.update(segment_files, purity_files)
        self.given = CopyNumbers(
            [profile for file in segment_files for profile in segments.read_segments(file)],
            [stated for file in purity_files for stated in purity.read_purities(file)],
        )

    @staticmethod
    def is_given(options: LoadOptions) -> bool:
        return bool(options.segments or options.purity)

    def attach(self, study: Study) -> None:
        attach_copy_numbers(study, self.given)


def _named(paths: list[Path], kind: FileKind) -> list[Path]:
    files = []
    for path in paths:
        require(path.exists(), f"{path} does not exist.")
        found = _of_kind(path, kind) if path.is_dir() else [path]
        require(found, f"{path} holds no file of {kind.name}.")
        files += found
    return files


def _of_kind(folder: Path, kind: FileKind) -> list[Path]:
    return _main([file for file in files_in(folder) if kind_of(file, (SEGMENTS, PURITY)) is kind])


def _main(files: list[Path]) -> list[Path]:
    return sorted(file for file in files if not _BY_PRODUCT.search(file.name.lower())) or files


ATTACHMENT = CopyNumberAttachment
