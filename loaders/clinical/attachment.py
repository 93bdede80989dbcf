"""Clinical tables as an attachment: those of --clinical, and those among a study's files."""

import re

from evotrail.loaders.clinical.attach import attach_clinical
from evotrail.loaders.clinical.tables import PATIENT_HEADINGS, SAMPLE_HEADINGS, read_clinical
from evotrail.loaders.columns import named_for
from evotrail.loaders.file_kinds import FileKind, Head
from evotrail.loaders.files import Files
from evotrail.loaders.meta_files import clinical_files
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import AddsTo, Attachment
from evotrail.loaders.unpack import R_FILE
from evotrail.model.errors import require
from evotrail.model.study import Study

_CLINICAL_NAME = re.compile("clin|annot|surviv|pheno|metadata|follow.?up", re.IGNORECASE)


def _lists_people(head: Head) -> bool:
    has_ids = head.has_heading(*PATIENT_HEADINGS, *SAMPLE_HEADINGS, *named_for("patient"))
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
        tables = files.kinds.get(CLINICAL_TABLE, [])
        found = {file for file in tables if file == files.root or _CLINICAL_NAME.search(file.name)}
        found.update(file for file in files.kinds.get(R_FILE, []) if "clin" in file.name.lower())
        self.found = [
            read_clinical(file, options.endpoints)
            for file in sorted(found.union(clinical_files(files)))
            if file.resolve() not in given_files
        ]
        self.tables = self.found + self.given
        files.used.update(table.file for table in self.found)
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
