"""High-level copy-number calls and fusions."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from evotrail.loaders.columns import key_of
from evotrail.loaders.genes import alteration_name
from evotrail.loaders.portal.calls import Call
from evotrail.loaders.table import TableFile, read_table
from evotrail.loaders.values import is_missing, number
from evotrail.model.alterations import Kind
from evotrail.model.errors import Faults, InputError
from evotrail.model.study import Study

_NOT_SAMPLES = ("hugosymbol", "entrezgeneid", "cytoband", "locusid", "")
_LEVELS = (-2, -1.5, -1, 0, 1, 2)
_WORDS = dict.fromkeys(("amp", "amplification"), 2) | dict.fromkeys(("neutral", "diploid"), 0)
_WORDS |= dict.fromkeys(("homdel", "deepdel", "deepdeletion", "del", "deletion"), -2)
_WORDS["homozygousdeletion"] = -2
_WORDS |= {"gain": 1} | dict.fromkeys(("loss", "hetloss", "shallowdel", "shallowdeletion"), -1)
LONG_COLUMNS = {
    "gene": ["Hugo_Symbol", "gene", "gene_symbol"],
    "sample": ["Sample_Id", "Tumor_Sample_Barcode", "sample", "sample_name"],
    "value": "Value Copy_Number_Alteration CNA CNV CN CNA_call CNV_status GISTIC".split(),
}
_HIGH_LEVELS = {-2: Kind.DELETION, -1.5: Kind.DELETION, 2: Kind.AMPLIFICATION}


class GeneCopyCalls(NamedTuple):
    calls: list[Call]
    genes: set[str] | None  # None: the file lists only what is altered
    unknown: dict[str, set[str]]  # for each sample, the genes with no value


def joined(tables: list[GeneCopyCalls]) -> GeneCopyCalls:
    """A gene that one table lacks is unknown in its samples."""
    listed = [table.genes for table in tables if table.genes is not None]
    genes = set().union(*listed) if listed and len(listed) == len(tables) else None
    unknown = {
        sample: lacking | ((genes or set()) - (table.genes or set()))
        for table in tables
        for sample, lacking in table.unknown.items()
    }
    return GeneCopyCalls([call for table in tables for call in table.calls], genes, unknown)


def read_copy_numbers(path: Path) -> GeneCopyCalls:
    """Streams the matrix, which has tens of millions of cells in a genome-wide study."""
    found = TableFile(path).find_header(lambda cells: "hugosymbol" in map(key_of, cells))
    if found is None:
        raise InputError(f"{path} has no column named Hugo_Symbol.")
    header, rows = found
    gene_column = list(map(key_of, header)).index("hugosymbol")
    samples = {n: name for n, name in enumerate(header) if key_of(name) not in _NOT_SAMPLES}
    calls, genes = [], set()
    unknown: dict[str, set[str]] = {sample: set() for sample in samples.values()}
    faults = Faults()
    for line, cells in rows:
        cells += [""] * (len(header) - len(cells))
        gene = cells[gene_column].strip()
        if not gene or gene[0] == "#":
            continue
        genes.add(gene)
        for column in [n for n in samples if cells[n] not in ("0", "1", "-1")]:
            try:
                level = _level(cells[column].strip())
            except ValueError as error:
                faults.add(str(error), path, line, samples[column])
                break
            if level is None:
                unknown[samples[column]].add(gene)
            elif level in _HIGH_LEVELS:
                name = alteration_name(gene, _HIGH_LEVELS[level])
                calls.append(Call(samples[column], name, line=line))
    faults.refuse_if_any()
    return GeneCopyCalls(calls, genes, unknown)


def read_long_copy_numbers(path: Path) -> GeneCopyCalls:
    table = read_table(path, LONG_COLUMNS)
    faults = Faults()
    calls = []
    unknown: dict[str, set[str]] = {sample: set() for sample in table["sample"] if sample}
    for line, gene, sample, value in table.rows("gene", "sample", "value"):
        try:
            if gene and not sample:
                raise ValueError("the sample is empty")
            level = _level(value) if gene else 0
            if level is None:
                unknown[sample].add(gene)
            elif level in _HIGH_LEVELS:
                calls.append(Call(sample, alteration_name(gene, _HIGH_LEVELS[level]), line=line))
        except ValueError as error:
            faults.add(str(error), path, line, sample)
    faults.refuse_if_any()
    return GeneCopyCalls(calls, None, unknown)


@cache
def _level(text: str) -> float | None:
    value = _WORDS[key_of(text)] if key_of(text) in _WORDS else number(text, "a copy-number call")
    if value is not None and value not in _LEVELS:
        raise ValueError(f"a copy-number call must be -2, -1.5, -1, 0, 1 or 2, not {text}")
    return value


def read_fusions(path: Path, study: Study) -> list[Call]:
    """The new layout has a row for each event, the old one a row for each partner."""
    table = read_table(
        path,
        {"sample": ["Sample_Id", "Tumor_Sample_Barcode"]},
        {
            "first": ["Site1_Hugo_Symbol", "Hugo_Symbol"],
            "second": ["Site2_Hugo_Symbol"],
            "event": ["Event_Info", "Fusion"],
            "status": ["SV_Status"],
        },
    )
    calls = []
    for line, sample, *genes, event, status in table.rows(
        "sample", "first", "second", "event", "status"
    ):
        partners = sorted({gene for gene in genes if not is_missing(gene)})
        words = event.lower()
        within_gene = "intragenic" in words or "within transcript" in words or "antisense" in words
        is_fusion = not within_gene and (
            "fusion" in words or len(partners) > 1 or "second" not in table
        )
        if status.lower() == "germline" or not (is_fusion and partners and sample):
            study.leave_out("structural variants that are no somatic fusion", f"row {line}")
        else:
            name = "::".join(partners) if len(partners) > 1 else event
            calls += [
                Call(sample, alteration_name(gene, Kind.FUSION), name, line=line)
                for gene in partners
            ]
    return calls
