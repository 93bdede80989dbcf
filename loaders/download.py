"""Downloads public cohorts."""

import logging
import os
import re
from pathlib import Path
from urllib.parse import quote

import msgspec

from evotrail.loaders.portal.assays import unlisted_panels
from evotrail.loaders.portal.kinds import MAF
from evotrail.loaders.survey import surveyed
from evotrail.loaders.unpack import panels_folder
from evotrail.loaders.writing import file_name_for, new_file
from evotrail.model.errors import InputError, require
from evotrail.model.notes import Notes

_EVOVERSE = (
    "https://raw.githubusercontent.com/caravagn/evoverse.datasets/"
    "9237dd54e5a61849d5e4ec599e8435ab33453bb9/data"
)
_CBIOPORTAL = "https://datahub.assets.cbioportal.org"
_PORTAL_API = "https://www.cbioportal.org/api"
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
        known_hash = f"sha256:{pinned}" if pinned else None
        with new_file(path, replace, public=True) as draft:
            _retrieve(f"{site.rstrip('/')}/{file_name}", known_hash, draft, name)
    return path, pooch.file_hash(str(path)), bool(pinned)


class _Gene(msgspec.Struct, rename="camel"):
    hugo_gene_symbol: str


class _Panel(msgspec.Struct):
    genes: list[_Gene]


def download_panels(archive: Path, notes: Notes) -> None:
    """The gene lists that the study names and lacks. `load` finds them beside the archive."""
    site = os.environ.get("EVOTRAIL_DATA_URL") or _PORTAL_API
    for panel in _unlisted_panels(archive, notes):
        path = panels_folder(archive) / f"data_gene_panel_{file_name_for(panel)}.txt"
        try:
            with new_file(path, replace=True, public=True) as draft:
                _retrieve(f"{site.rstrip('/')}/gene-panels/{quote(panel, '')}", None, draft, panel)
                genes = msgspec.json.decode(draft.read_bytes(), type=_Panel).genes
                symbols = "\t".join(gene.hugo_gene_symbol for gene in genes)
                require(symbols, f"The panel {panel} lists no gene.")
                draft.write_text(f"stable_id: {panel}\ngene_list: {symbols}\n", "utf-8")
            notes.inform(f"The {len(genes):,} genes of {panel} are in {path}.")
        except (InputError, msgspec.DecodeError) as error:
            notes.warn(f"No gene list for {panel}; give one with `load --panel`. {error}")


def _unlisted_panels(archive: Path, notes: Notes) -> list[str]:
    try:
        with surveyed(archive, [], ()) as files:
            return unlisted_panels(files) if MAF in files.kinds else []
    except InputError as error:
        notes.warn(f"Its gene panels could not be looked up. {error}")
        return []


def _retrieve(url: str, known_hash: str | None, draft: Path, name: str) -> None:
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(url, known_hash, draft.name, draft.parent)
    except (OSError, ValueError) as error:
        raise InputError(f"Could not download {name}: {str(error)[:400]}") from error
