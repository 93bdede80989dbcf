"""What a format and an attachment declare. `registry.py` lists them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import ClassVar

from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files
from evotrail.loaders.options import LoadOptions
from evotrail.model.study import Study


class AddsTo(Enum):
    """What an attachment describes. Attachments are applied in this order."""

    CLONES = auto()
    PEOPLE = auto()  # patients and samples
    CALLS = auto()  # mutations with a locus and a sample, not yet grouped into clones
    COPY_NUMBER = auto()  # of the samples


class Attachment:
    """A table that adds to a study. Its module exports the subclass as `ATTACHMENT`.

    One is made for each load whose format takes it, before the study is read. A reader that needs
    it earlier than `attach` gets it from `Files.attached`.
    """

    option: ClassVar[str]
    adds_to: ClassVar[AddsTo]
    goes_with: ClassVar[str]  # ends the refusal "--option goes with"
    file_kinds: ClassVar[tuple[FileKind, ...]] = ()  # if it may lie among the study's files

    def __init__(self, files: Files, options: LoadOptions) -> None:
        self.files = files
        self.options = options

    @staticmethod
    def is_given(options: LoadOptions) -> bool:
        raise NotImplementedError

    def attach(self, study: Study) -> None:
        """Does nothing here, for an attachment that the reader applies."""


@dataclass(frozen=True)
class Format:
    """A layout of files that holds a study. Its module exports it as `FORMAT`."""

    names: tuple[str, ...]  # for --format; the first is its usual name
    read: Callable[[Files, LoadOptions], Study]
    # Any of these shows the format. With --format, a lone file of another kind counts as the first.
    shown_by: tuple[FileKind, ...]
    other_kinds: tuple[FileKind, ...] = ()  # which do not show it
    outranks: tuple[str, ...] = ()  # formats that its folders hold as by-products
    is_last_resort: bool = False  # its tables are so plain that any other format outranks it
    # The attachments that fit it.
    takes: Collection[AddsTo] = (AddsTo.CLONES, AddsTo.PEOPLE, AddsTo.COPY_NUMBER)
    after_attaching: Mapping[AddsTo, Callable[[Study], None]] = field(default_factory=dict)
    is_built: bool = False  # its study has its clones, trees, drivers and panels already
    name_in_summary: Callable[[Files], str | None] = lambda _: None  # None: as it was named

    @property
    def name(self) -> str:
        return self.names[0]
