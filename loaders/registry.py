"""Every format and attachment. The order is that of lists in messages, and decides nothing."""

from importlib import import_module

from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.plugins import Attachment, Format

FORMAT_MODULES = [
    "evotrail.loaders.portal",
    "evotrail.loaders.formats.revolver",
    "evotrail.loaders.formats.conipher",
    "evotrail.loaders.formats.phyclone",
    "evotrail.loaders.formats.pyclone",
    "evotrail.loaders.formats.compass",
    "evotrail.loaders.formats.scite",
    "evotrail.loaders.formats.genotypes",
    "evotrail.loaders.formats.cell_matrix",
    "evotrail.loaders.formats.treemhn",
    "evotrail.loaders.formats.recap",
    "evotrail.loaders.formats.mastro",
    "evotrail.loaders.formats.export",
    "evotrail.loaders.formats.edges",
    "evotrail.loaders.formats.clone_table",
    "evotrail.loaders.formats.ascetic",
    "evotrail.loaders.formats.mutation_table",
    "evotrail.loaders.formats.segments_only",
]
ATTACHMENT_MODULES = [
    "evotrail.loaders.clinical.attachment",
    "evotrail.loaders.portal.ccfs",
    "evotrail.loaders.user_trees",
    "evotrail.loaders.copy_number.attachment",
]


def formats() -> list[Format]:
    return [import_module(module).FORMAT for module in FORMAT_MODULES]


def attachments() -> list[type[Attachment]]:
    return [import_module(module).ATTACHMENT for module in ATTACHMENT_MODULES]


def formats_by_name() -> dict[str, Format]:
    return {name: format for format in formats() for name in format.names}


def file_kinds() -> list[FileKind]:
    kinds = [kind for format in formats() for kind in (*format.shown_by, *format.other_kinds)]
    kinds += [kind for attachment in attachments() for kind in attachment.file_kinds]
    return list(dict.fromkeys(kinds))
