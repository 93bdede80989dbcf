"""From a file, a folder or an archive to a checked study."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from evotrail.loaders import portal
from evotrail.loaders.clinical.attach import attach_clinical
from evotrail.loaders.clinical.tables import ClinicalTable, read_clinical
from evotrail.loaders.files import Files
from evotrail.loaders.formats import (
    arcs,
    ascetic,
    compass,
    conipher,
    export,
    mastro,
    phyclone,
    pyclone,
    recap,
    revolver,
    scite,
    treemhn,
)
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.portal.patients import use_clinical
from evotrail.loaders.recognise import kind_of
from evotrail.loaders.text import read_head
from evotrail.loaders.unpack import ARCHIVES, IRRELEVANT, unpack_archive, unpack_r
from evotrail.model import limits
from evotrail.model.errors import InputError, require
from evotrail.model.rules import check_study
from evotrail.model.study import Study


class Format(NamedTuple):
    read: Callable[[Files, LoadOptions], Study]
    kinds: tuple[str, ...]  # of the files that show the format; a lone file is taken as the first


FORMATS = {
    "cbioportal": Format(portal.read, ("maf",)),
    "maf": Format(portal.read, ("maf",)),
    "revolver": Format(revolver.read, ("revolver",)),
    "conipher": Format(conipher.read, ("conipher",)),
    "phyclone": Format(phyclone.read, ("phyclone",)),
    "pyclone": Format(pyclone.read, ("pyclone",)),
    "pyclone-vi": Format(pyclone.read, ("pyclone",)),
    "compass": Format(compass.read, ("compass",)),
    "scite": Format(scite.read, ("scite", "newick")),
    "treemhn": Format(treemhn.read, ("treemhn",)),
    "recap": Format(recap.read, ("recap",)),
    "mastro": Format(mastro.read, ("mastro",)),
    "evotrail": Format(export.read, ("export",)),
    "trees": Format(arcs.read, ("arcs",)),
    "order-graphs": Format(arcs.read, ("arcs",)),
    "ascetic": Format(ascetic.read, ("ccf-matrix", "binary-matrix", "read-counts")),
}
# Formats that these others' folders hold as by-products.
_OUTRANKED = {"pyclone": {"phyclone", "conipher"}, "scite": {"phyclone", "compass"}}
_LAST_RESORTS = ("trees", "ascetic")
_ALIASES = ("maf", "pyclone-vi", "order-graphs")
_CLINICAL_NAME = re.compile("clin|annot|surviv|pheno|metadata", re.IGNORECASE)


class Content(NamedTuple):
    study: Study | None  # None: the input holds only clinical data
    clinical: list[ClinicalTable]


def read_input(path: Path | None, options: LoadOptions) -> Content:
    chosen = options.format and options.format.lower()
    require(
        chosen in (None, "clinical", *FORMATS),
        f"--format must be {', '.join(FORMATS)} or clinical.",
    )
    given = [read_clinical(file, options.endpoints) for file in options.clinical]
    if path is None:
        return Content(None, _with_endpoints(given, options))
    with _files_of(path, options) as files:
        name = chosen or _recognise(files)
        if chosen and files.root.is_file():
            kinds = FORMATS[name].kinds if name in FORMATS else (name,)
            if not files.kinds.keys() & kinds:
                files.kinds = {kinds[0]: [files.root]}
        is_portal = name in FORMATS and FORMATS[name].read is portal.read
        own = [
            read_clinical(file, options.endpoints)
            for file in files.kinds.get("clinical", [])
            if (file == files.root or _CLINICAL_NAME.search(file.name))
            and file.resolve() not in map(Path.resolve, options.clinical)
        ]
        _with_endpoints(own + given, options)
        if name == "clinical":
            require(own or given, f"{path} holds no study, and no table with clin in its name.")
            return Content(None, own + given)
        require(is_portal or not options.ccf, "--ccf goes with a MAF.")
        study = (
            portal.read(files, options, own, given)
            if is_portal
            else FORMATS[name].read(files, options)
        )
        study.note("format", "maf" if is_portal and "meta" not in files.kinds else name)
        if options.trees:
            arcs.give_trees(study, options.trees)
        attach_clinical(study, own + given)
        if is_portal:
            use_clinical(study)
        files.used.update(table.file for table in own + given)
        for file in sorted(set().union(*files.kinds.values()) - files.used):
            study.note("files not used", file.name)
        check_study(study, path)
        return Content(study, [])


def _with_endpoints(tables: list[ClinicalTable], options: LoadOptions) -> list[ClinicalTable]:
    for endpoint in options.endpoints:
        found = any(endpoint in table.named_endpoints for table in tables)
        require(found, f"No clinical table has both columns of --endpoint {endpoint}.")
    return tables


@contextmanager
def _files_of(path: Path, options: LoadOptions) -> Iterator[Files]:
    require(path.exists(), f"{path} does not exist.")
    with TemporaryDirectory() as scratch:
        unpacked = Path(scratch, path.name)
        try:
            if path.name.lower().endswith(ARCHIVES):
                unpack_archive(path, unpacked)
            files = _survey(unpacked if unpacked.exists() else path)
            if "r" in files.kinds and (options.objects or not _formats_in(files)):
                for file in files.kinds.pop("r"):
                    unpack_r(file, unpacked, options.objects)
                for kind, paths in _survey(unpacked).kinds.items():
                    files.kinds[kind] = sorted({*files.kinds.get(kind, []), *paths})
                files.root = unpacked
            yield files
        except InputError as error:
            raise InputError(str(error).replace(str(unpacked), str(path))) from error


def _survey(root: Path) -> Files:
    paths = [root]
    if root.is_dir():
        paths = []
        for number, path in enumerate(root.rglob("*")):
            require(number < limits.FILES, f"{root} holds more than {limits.FILES:,} files.")
            if path.is_file() and not any(map(IRRELEVANT.search, path.relative_to(root).parts)):
                paths.append(path)
    files = Files(root)
    for path in sorted(paths):
        if kind := kind_of(path):
            files.kinds.setdefault(kind, []).append(path)
    return files


def _formats_in(files: Files) -> list[str]:
    found = [n for n, f in FORMATS.items() if files.kinds.keys() & f.kinds and n not in _ALIASES]
    found = [name for name in found if not _OUTRANKED.get(name, set()).intersection(found)]
    return [name for name in found if name not in _LAST_RESORTS] or found[:1]


def _recognise(files: Files) -> str:
    found = _formats_in(files)
    require(
        len(found) <= 1,
        f"{files.root} holds several formats ({', '.join(found)}). Name one file or folder, "
        "or choose with --format.",
    )
    if found:
        return found[0]
    if "clinical" in files.kinds:
        return "clinical"
    require(
        "pickle" not in files.kinds,
        f"{files.root} is a pickle, which can run code when read. Save it as a table instead.",
    )
    require("pyclone-input" not in files.kinds, f"{files.root} is PyClone's input, not its result.")
    require(files.root.is_dir() or read_head(files.root).strip(), f"{files.root} is empty.")
    raise InputError(
        f"The format of {files.root} is not recognised. Name it with --format, to learn what is "
        f"missing: {', '.join(FORMATS)} or clinical."
    )
