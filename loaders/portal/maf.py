"""Mutations in Mutation Annotation Format, or in any table with a sample and a gene."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from pathlib import Path

from evotrail.loaders.columns import key_of
from evotrail.loaders.effects import short_protein
from evotrail.loaders.genes import alteration_name
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.portal import copy_columns
from evotrail.loaders.portal import maf_columns as headings
from evotrail.loaders.portal.calls import Call
from evotrail.loaders.portal.filters import RowFilter
from evotrail.loaders.portal.read_counts import ReadColumns
from evotrail.loaders.table import Table, TableFile, read_table
from evotrail.loaders.text import HEAD_BYTES
from evotrail.loaders.values import ccf_divisor, count, fraction, is_missing
from evotrail.model.alterations import Kind
from evotrail.model.errors import Faults, require
from evotrail.model.genome import Locus, chromosome_name
from evotrail.model.study import Sample, Study

# What tools write where nobody told them the sample's name.
PLACEHOLDERS = ("tumor", "tumour", "sample", "unknown", "tumorsample", "tumoursample")
_NOT_SOMATIC = ("germline", "none", "loh", "wildtype")  # cBioPortal loads none of the last three
_WITHDRAWN = ("redacted", "invalid", "wildtype", "germline")
_KIND_OF_EFFECT = {"fusion": Kind.FUSION}
_KIND_OF_EFFECT |= dict.fromkeys(("amp", "amplification"), Kind.AMPLIFICATION)
_KIND_OF_EFFECT |= dict.fromkeys(("del", "homdel", "deepdeletion", "deepdel"), Kind.DELETION)
_KIND_OF_EFFECT["homozygousdeletion"] = Kind.DELETION
# What a column of protein changes may hold in their place.
_SAID_IN_WORDS = {word: word for word in (*_KIND_OF_EFFECT, "wt", "wildtype")} | {"deletion": "del"}
_UNCHANGED = re.compile(r"(?:p\.)?([A-Z](?:[a-z]{2})?)\d+(=|\1)")
_ROUNDED = re.compile(r"\d[.,]\d{1,4}[eE]\+?\d+|\d[E]\+?\d+")  # by a spreadsheet
_ALLELE = re.compile(r"[ACGTN-]*", re.IGNORECASE)
_LOOKS_LIKE = {
    "ccf": re.compile("ccf|cellfrac|cellularprev"),
    "minor": re.compile("copynumber|^[tlm]?cn[tv]?$|(total|major|minor)cn|^n?(major|minor)$"),
    "vaf": re.compile("vaf|^af$"),
}


def read_maf(
    path: Path, named_by_file: str, study: Study, options: LoadOptions
) -> tuple[list[Call], dict[str, Sample]]:
    """The calls, and the samples that the file shows were sequenced."""
    file = TableFile(path)
    table = _read_columns(file, options)
    table.columns["sample"] = names = _sample_names(table, named_by_file, study)
    faults, calls = Faults(), []
    row_filter, reads = RowFilter(study, options), ReadColumns(table)
    table.columns["effect"] = list(map(_effect, table["effect"], table["region"], table["protein"]))
    has_copy_calls = Kind.AMPLIFICATION in map(_kind_of, set(table["effect"]))
    what = table.rows("gene", "sample", "patient", "status", "validation", "filter", "effect")
    details = table.rows(*headings.PLACE, "reference", "allele1", "allele2", "protein", "ccf")
    copies = zip(*(table[name] for name in copy_columns.ALLELES), strict=True)
    for number, (row, detail, alleles) in enumerate(zip(what, details, copies, strict=True)):
        line, gene, sample, patient, status, validation, flags, effect = row
        if reason := _reason_to_leave_out(
            gene, status, validation, effect
        ) or row_filter.reason_to_leave_out(flags):
            study.leave_out(reason, f"row {line}")
            continue
        row_filter.count_as_kept(flags)
        _, chromosome, start, reference, allele1, allele2, protein, ccf = detail
        try:
            if not sample:
                raise ValueError("the sample is empty")
            if not start.isdecimal() and _ROUNDED.fullmatch(start):
                study.note(
                    "positions that a spreadsheet rounded, and that are not used", f"row {line}"
                )
                start = ""
            allele = allele1 if allele2 in ("", reference) and allele1 else allele2
            locus = locus_of(chromosome, start, reference, allele)
            protein = "" if is_missing(protein) else short_protein(protein)
            gene = options.symbols.among(gene)
            kind = _kind_of(effect)
            if has_copy_calls and effect.lower() == "deletion" and not (locus or protein):
                kind = Kind.DELETION  # of the gene; with a place, it is one of a few bases
            if kind:
                gene = alteration_name(gene, kind)
            calls.append(
                Call(
                    sample,
                    gene,
                    str(locus) if locus else protein,
                    effect,
                    protein,
                    *reads.of_row(number),
                    fraction(ccf, "CCF") if ccf else None,
                    patient,
                    copy_columns.alleles_in(*alleles),
                    status.lower() != "uncalled",
                    line,
                )
            )
        except ValueError as error:
            faults.add(str(error), path, line, patient or sample)
    calls = as_fractions(calls, path, study, faults)
    faults.refuse_if_any()

    samples = {name: Sample(name) for name in {*names, *_listed_samples(file)} - {""}}
    copy_columns.describe_samples(table, names, samples, study)
    row_filter.report()
    _report_columns(table, study, options)
    return calls, samples


def _read_columns(file: TableFile, options: LoadOptions) -> Table:
    ids = headings.ids_of(file, options.symbols) or {"gene": headings.GENE}
    optional = {
        **headings.PLACE,
        **headings.OF_A_MUTATION,
        **headings.OTHERS,
        **copy_columns.COLUMNS,
    }
    is_annovar = key_of(ids["gene"][0]).startswith("generefgene")  # which writes a file a sample
    if "sample" not in ids and not is_annovar:
        ids = {**ids, "sample": headings.SAMPLE}
    table = read_table(file, ids, {r: h for r, h in optional.items() if r not in ids})
    # Some tables count reads under `ref` and `alt`.
    for allele, reads in (("reference", "ref"), ("allele2", "alt")):
        cells = set(filter(None, table[allele]))
        if (
            reads not in table
            and any(map(str.isdecimal, cells))
            and not any(map(_ALLELE.fullmatch, cells - {"-"}))
        ):
            table.columns[reads] = table.columns.pop(allele)
    genes = set(table["gene"])
    unknown = [g for g in genes if g.startswith("ENSG0") and not options.symbols.knows(g)]
    require(
        2 * len(unknown) <= len(genes),
        f"{file.path} names its genes by their Ensembl ids. Give HGNC's table with --symbols.",
    )
    return table


def _sample_names(table: Table, named_by_file: str, study: Study) -> list[str]:
    """A name that several patients share, such as R1, gets its patient's too."""
    names = table["sample"] if "sample" in table else [named_by_file] * len(table.lines)
    pairs = set(zip(names, table["patient"], strict=True))
    owners = Counter(name for name, _ in pairs)
    renamed = {}
    for name, patient in pairs:
        if owners[name] > 1 or (patient and key_of(name) in PLACEHOLDERS):
            renamed[name, patient] = name and f"{patient}_{name}"
        elif key_of(name) in PLACEHOLDERS:
            renamed[name, patient] = named_by_file
            study.note("samples named by their file", f"{name} is {named_by_file}")
    return [renamed.get(pair, pair[0]) for pair in zip(names, table["patient"], strict=True)]


def _listed_samples(file: TableFile) -> list[str]:
    """A comment at the top may list the sequenced samples, those with no mutation too."""
    comment = re.search(r'(?m)^"?#sequenced_samples:([^\r\n]*)', file.text[:HEAD_BYTES])
    return re.split(r'[\s,;"]+', comment[1]) if comment else []


def _effect(effect: str, region: str, protein: str) -> str:
    if not (effect or region) and protein:
        return (
            "Silent" if _UNCHANGED.fullmatch(protein) else _SAID_IN_WORDS.get(key_of(protein), "")
        )
    effect = region if region and (is_missing(effect) or effect == "unknown") else effect
    return "" if is_missing(effect) else effect


@lru_cache(maxsize=1_024)
def _kind_of(effect: str) -> Kind | None:
    return _KIND_OF_EFFECT.get(key_of(effect))


def _reason_to_leave_out(gene: str, status: str, validation: str, effect: str) -> str:
    if effect.lower() in ("wt", "wildtype", "wild type"):
        return "wild type"
    if status.lower() in _NOT_SOMATIC:
        return f"Mutation_Status is {status.lower()}"
    if validation.lower() in _WITHDRAWN:
        return f"Validation_Status is {validation.lower()}"
    return "no gene" if gene in ("", ".", "-", "Unknown", "__UNKNOWN__") else ""


def _report_columns(table: Table, study: Study, options: LoadOptions) -> None:
    for cell in sorted(cell for cell in set(table["gene"]) if options.symbols.among(cell) != cell):
        study.note(
            "cells with several genes, read as one", f"{cell} is {options.symbols.among(cell)}"
        )
    if not any(table["effect"]):
        topic = "tables with no effects, so that any row of a listed gene is a driver"
        study.note(topic, f"{table.file.name}; --column effect=HEADING names them")
    has_reads = "alt" in table or ("vaf" in table and "depth" in table)
    if "vaf" in table and not has_reads:
        study.note(
            "VAFs with no depth, which order nothing", "name one with --column depth=HEADING"
        )
    if "total" in table and not ("minor" in table or "major" in table):
        study.note("total copy numbers not used, as no column gives an allele's", table.file.name)
    for heading in table.unread:
        for role, pattern in _LOOKS_LIKE.items():
            if pattern.search(key_of(heading)) and not (role == "vaf" and has_reads):
                study.note("columns not used; --column ROLE=HEADING names one", heading)
        if re.search("panel|assay", key_of(heading)) and "normal" not in key_of(heading):
            study.note("columns not used; a panel is read from a clinical table", heading)


@lru_cache(maxsize=16_384)  # a patient's samples repeat its loci
def locus_of(chromosome: str, start: str, reference: str = "", allele: str = "") -> Locus | None:
    """Portals write -1 or 0 for a position that is unknown."""
    position = count(start, "Start_Position") if start not in ("", "-1", "0") else None
    if not position:
        return None
    return Locus(chromosome_name(chromosome), position, reference.upper(), allele.upper())


def as_fractions(calls: list[Call], path: Path, study: Study, faults: Faults) -> list[Call]:
    values = defaultdict(list)
    for call in calls:
        if call.ccf:
            values[call.sample].append(call.ccf)
    if not values:
        return calls
    divisor = ccf_divisor(values, path, faults)
    if divisor != 1:
        study.note("files whose CCFs were read as percentages")
    study.note("CCFs above 1, capped", count=sum((c.ccf or 0) > divisor for c in calls))
    return [c._replace(ccf=min(round(c.ccf / divisor, 12), 1.0)) if c.ccf else c for c in calls]
