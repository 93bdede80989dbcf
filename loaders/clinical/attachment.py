"""Clinical tables as an attachment: those of --clinical, and those among a study's files."""

import re

from evotrail.loaders.clinical.attach import attach_clinical
from evotrail.loaders.clinical.tables import PATIENT_HEADINGS, SAMPLE_HEADINGS, read_clinical
from evotrail.loaders.file_kinds import FileKind, Head
from evotrail.loaders.files import Files
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import AddsTo, Attachment
from evotrail.model.errors import require
from evotrail.model.study import Study

_CLINICAL_NAME = re.compile("clin|annot|surviv|pheno|metadata", re.IGNORECASE)


def _lists_people(head: Head) -> bool:
    has_ids = head.has_heading(*PATIENT_HEADINGS, *SAMPLE_HEADINGS)
    return has_ids and not head.has_heading("Hugo_Symbol")


CLINICAL_TABLE = FileKind("clinical", guess=_lists_people)


class ClinicalAttachment(Attachment):
    option = "--clinical"
    adds_to = AddsTo.PEOPLE
    goes_with = "a study that names its patients"
    file_kinds = (CLINICAL_TABLE,)

    def __init__(self, files: Files, options: LoadOptions) -> None:
        super().__init__(files, options)
        self.given = [read_clinical(file, options.endpoints) for file in options.clinical]
        given_files = {file.resolve() for file in options.clinical}
        # Many tables have a column of ids, so in a folder the name must say clinical too.
        self.found = [
            read_clinical(file, options.endpoints)
            for file in files.kinds.get(CLINICAL_TABLE, [])
            if (file == files.root or _CLINICAL_NAME.search(file.name))
            and file.resolve() not in given_files
        ]
        self.tables = self.found + self.given
        files.used.update(table.file for table in self.tables)
        for endpoint in options.endpoints:
            require(
                any(endpoint in table.named_endpoints for table in self.tables),
                f"No clinical table has both columns of --endpoint {endpoint}.",
            )

    @staticmethod
    def is_given(options: LoadOptions) -> bool:
        return bool(options.clinical)

    def attach(self, study: Study) -> None:
        attach_clinical(study, self.tables)


ATTACHMENT = ClinicalAttachment
