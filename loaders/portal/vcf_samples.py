"""Which of a VCF's columns are tumours. The file or the user says so; it is never guessed."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

from evotrail.loaders.columns import named_for, record_use
from evotrail.loaders.copy_number.samples import is_normal
from evotrail.model.errors import require

_WORDS = {
    "tumour": re.compile(r"(?i)(?<![a-z])(tumou?r|somatic)(?![a-z])"),
    "normal": re.compile(r"(?i)(?<![a-z])(normal|germline)(?![a-z])"),
}
# Mutect2's lines, the older MuTect2's, and SnpEff's pedigree.
_LINES = {
    "tumour": r"^##(?:tumor_sample=(.*)|SAMPLE=<ID=TUMOR,SampleName=([^,>]*)"
    r"|PEDIGREE=<Derived=([^,>]*))",
    "normal": r"^##(?:normal_sample=(.*)|SAMPLE=<ID=NORMAL,SampleName=([^,>]*)"
    r"|PEDIGREE=.*Original=([^,>]*))",
}


def stated_in(header: str, role: str) -> list[str]:
    return ["".join(found).strip() for found in re.findall(_LINES[role], header, re.MULTILINE)]


def tumours_and_normals(path: Path, header: str, columns: list[str]) -> tuple[list[str], list[str]]:
    """By the user's word, the header's lines, the columns' names, or SAGE's fixed order."""
    by_user, by_header, by_name = [], [], []
    for role, words in _WORDS.items():
        record_use(role)
        for pattern in named_for(role):
            if any(fnmatchcase(column, pattern) for column in columns):
                record_use(role, pattern)
        by_user.append([c for c in columns if any(fnmatchcase(c, p) for p in named_for(role))])
        by_header.append([c for c in columns if c in stated_in(header, role)])
        by_name.append(
            [c for c in columns if words.search(c) or (role == "normal" and is_normal(c))]
        )
    for tumours, normals in (by_user, by_header, by_name):
        if (tumours or normals) and set(tumours).isdisjoint(normals):
            tumours = tumours or [column for column in columns if column not in normals]
            require(tumours, f"{path} holds only a normal sample.")
            if by_name[0] == tumours and len(tumours) + len(normals) < len(columns) > 2:
                break  # its other columns could be either
            others = [column for column in columns if column not in tumours]
            known = {*by_user[1], *by_header[1], *by_name[1]}
            return tumours, others if len(columns) == 2 else [c for c in others if c in known]
    if len(columns) == 2 and re.search("(?m)^##sageVersion", header):
        return columns[1:], columns[:1]
    require(
        len(columns) <= 1,
        f"{path} does not say which of {', '.join(columns[:6])} is the tumour. Add --column "
        "tumour=NAME; in a name, * stands for any text.",
    )
    return columns, []
