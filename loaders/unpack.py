"""Archives and R files, unpacked into a temporary folder."""

import lzma
import re
import shutil
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pandas as pd

from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.text import read_bytes
from evotrail.loaders.writing import write_tsv
from evotrail.model import limits
from evotrail.model.errors import InputError, require

ARCHIVES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".zip")
R_FILE = FileKind("r", suffixes=(".rda", ".rdata", ".rds"))
PADDING_MEGABYTES = 64  # far more than any tar puts after its end
# Hidden files, and a portal's large tables that hold no alterations.
IRRELEVANT = re.compile(
    r"^\.|\.(pdf|png|html|md|bam)$|"
    r"^data_.*(mrna|mirna|rna_seq|expression|methylation|rppa|protein|linear|log2|timeline)",
    re.IGNORECASE,
)


def unpack_archive(path: Path, folder: Path) -> None:
    """Writes plain files only, and only inside the folder."""
    total = 0
    try:
        for number, (name, size, stream) in enumerate(_members(path)):
            require(number < limits.FILES, f"{path} holds more than {limits.FILES:,} files.")
            parts = PurePosixPath(name.replace("\\", "/").replace(":", "_")).parts
            require(".." not in parts and parts[0] != "/", f"{path} names a file outside itself.")
            folder.joinpath(*parts[:-1]).mkdir(parents=True, exist_ok=True)
            if IRRELEVANT.search(parts[-1]):
                folder.joinpath(*parts).touch()  # so that the summary can name it
                continue
            total += size
            require(
                size <= limits.FILE_BYTES and total <= limits.ARCHIVE_BYTES,
                f"{path} unpacks to more than the limit of {limits.FILE_BYTES:,} bytes a file, "
                f"or {limits.ARCHIVE_BYTES:,} in all.",
            )
            with folder.joinpath(*parts).open("wb") as file:
                shutil.copyfileobj(stream, file)
    except (
        OSError,
        EOFError,
        RuntimeError,
        tarfile.TarError,
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
    ) as error:
        raise InputError(f"Cannot unpack {path}: {error}") from error


def _members(path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, entry.file_size, zipped.open(entry)
        return
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile() and (stream := archive.extractfile(member)):
                yield member.name, member.size, stream
        # tarfile takes a cut or a garbled header for the end, and stops before the checksum.
        rest = archive.fileobj
        rest.seek(archive.offset)
        if rest.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("it is damaged or cut short. Copy or download it again.")
        for _ in range(PADDING_MEGABYTES):
            rest.read(1 << 20)


def panels_folder(archive: Path) -> Path:
    """Where `fetch` puts the gene lists that a study's archive lacks."""
    return archive.with_name(f"{archive.name.split('.')[0]}.gene-panels")


def unpack_r(path: Path, folder: Path, wanted: list[str]) -> list[Path]:
    """Writes each data frame, matrix and list of order graphs as a table. Returns the files."""
    import rdata

    content = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = rdata.parser.parse_data(content, extension=path.suffix.lower())
            objects = dict(_tables(path.stem, rdata.conversion.convert(parsed), top=True))
    except Exception as error:  # the parser fails in many ways on a damaged file
        raise InputError(f"Cannot read {path} as an R file: {error!r}") from error
    for name in wanted:
        require(name in objects, f"{path} has no object {name}; it has {', '.join(objects)}.")
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for name in wanted or objects:
        table = objects[name].astype(object).where(objects[name].notna(), "NA")
        file = folder / (re.sub(r"[^\w$.-]", "_", name).lstrip(".") + ".tsv")
        write_tsv(file, list(table.columns), table.itertuples(index=False))
        written.append(file)
    return written


def _tables(name: str, value: Any, top: bool = False) -> Iterator[tuple[str, pd.DataFrame]]:
    if isinstance(value, dict):
        if value and not top and all(map(_is_graph, value.values())):
            yield name, _edges(value)
            return
        for key, item in value.items():
            yield from _tables(str(key) if top else f"{name}${key}", item)
        if top and value and all(map(_is_graph, value.values())):
            yield name, _edges(value)
    elif _is_graph(value):
        return
    elif isinstance(value, pd.DataFrame) or len(getattr(value, "coords", ())) == 2:
        frame = value if isinstance(value, pd.DataFrame) else value.to_pandas()
        named_rows = not all(str(row).isdigit() for row in frame.index)
        is_matrix = not isinstance(value, pd.DataFrame)
        if (named_rows or is_matrix) and "SAMPLE_ID" not in frame:
            frame = frame.rename_axis(index="SAMPLE_ID").reset_index()
        yield name, frame


def _is_graph(value: Any) -> bool:
    names = [list(axis.values) for axis in getattr(value, "coords", {}).values()]
    return len(names) == 2 and names[0] == names[1]


def _edges(graphs: dict[str, Any]) -> pd.DataFrame:
    rows = []
    for patient, matrix in graphs.items():
        genes = list(matrix.to_pandas().index)
        edges = [(genes[i], genes[j]) for i, j in zip(*matrix.values.nonzero(), strict=True)]
        alone = sorted(set(genes).difference(*edges))
        rows += [(patient, *edge) for edge in [*edges, *(("", gene) for gene in alone)]]
    return pd.DataFrame(rows, columns=["patient", "parent", "child"])
