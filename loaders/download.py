"""Downloads public cohorts."""

import logging
import os
import re
from pathlib import Path

from evotrail.loaders.writing import new_file
from evotrail.model.errors import InputError, require

_EVOVERSE = (
    "https://raw.githubusercontent.com/caravagn/evoverse.datasets/"
    "9237dd54e5a61849d5e4ec599e8435ab33453bb9/data"
)
_CBIOPORTAL = "https://datahub.assets.cbioportal.org"
PINNED = {
    "tracerx100": (
        "TRACERx_NEJM_2017.rda",
        "3b6e35f68a361fcf827b38ccc6951316601632faa8920f6cb9c3823d528a53ac",
    ),
    "breast-yates": (
        "YATES_BREAST_NATMED_2015.rda",
        "09963c2e4393c0ab174d573fb88e82a68b823e2c001e1c1c764b410044dfdbee",
    ),
    "colorectal-cross": (
        "CROSS_CRC_ADENOCARCINOMA_NATECOEVO_2018.rda",
        "ef44d7e40e730358979b2ee40de497b865c4e15480acd5033065c7d65f4a1b73",
    ),
}


def download(name: str, folder: Path, replace: bool) -> tuple[Path, str, bool]:
    """The file, its SHA-256, and whether that was checked against a pinned one."""
    import pooch

    require(
        re.fullmatch(r"\w[\w-]*", name, re.ASCII),
        f"Name {', '.join(PINNED)}, or a cBioPortal study id such as luad_mskcc_2020.",
    )
    file_name, pinned = PINNED.get(name, (f"{name}.tar.gz", None))
    site = os.environ.get("EVOTRAIL_DATA_URL") or (_EVOVERSE if pinned else _CBIOPORTAL)
    path = folder / file_name
    if not (pinned and path.is_file() and pooch.file_hash(str(path)) == pinned):
        pooch.get_logger().setLevel(logging.WARNING)
        with new_file(path, replace) as draft:
            url = f"{site.rstrip('/')}/{file_name}"
            known_hash = f"sha256:{pinned}" if pinned else None
            try:
                pooch.retrieve(url, known_hash, draft.name, draft.parent)
            except (OSError, ValueError) as error:
                raise InputError(f"Could not download {name}: {str(error)[:400]}") from error
    return path, pooch.file_hash(str(path)), bool(pinned)
