"""Somatic VCFs, from Mutect2, Strelka2, SAGE and callers that count reads as they do."""

import io
import warnings
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from evotrail.loaders.columns import key_of
from evotrail.loaders.copy_number.builds import builds_named
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.portal.calls import Call
from evotrail.loaders.portal.maf import PLACEHOLDERS
from evotrail.loaders.portal.vcf_annotations import Annotations
from evotrail.loaders.portal.vcf_samples import stated_in, tumours_and_normals
from evotrail.loaders.text import read_text
from evotrail.model.errors import EvotrailError, InputError
from evotrail.model.genome import Locus, chromosome_name
from evotrail.model.study import Sample, Study


def read_vcf(
    path: Path, named_by_file: str, study: Study, options: LoadOptions
) -> tuple[list[Call], dict[str, Sample]]:
    """The calls, and the tumour samples."""
    reading = _Reading(path, named_by_file, study, options)
    try:
        with warnings.catch_warnings(action="ignore"):
            calls = list(reading.calls())
    except EvotrailError:
        raise
    except Exception as error:  # the parser fails in many ways on a damaged file
        problem = f"it is damaged or cut short ({type(error).__name__}: {str(error)[:200]})"
        raise InputError(f"{path}, row {reading.line}: {problem}.") from error
    return calls, {name: Sample(name) for name in reading.samples.values()}


class _Reading:
    def __init__(self, path: Path, named_by_file: str, study: Study, options: LoadOptions) -> None:
        self._path, self._named_by_file = path, named_by_file
        self._study, self._options = study, options
        self.line = 1
        self.samples: dict[str, str] = {}  # each tumour's name, by its column

    def calls(self) -> Iterator[Call]:
        import vcfpy

        text = read_text(self._path, errors="replace")
        lines = [line for line in map(str.rstrip, io.StringIO(text, newline=None)) if line]
        # SnpEff drops this line. The parser only needs it to be there.
        first = [] if lines and lines[0].startswith("##fileformat") else ["##fileformat=VCFv4.2"]
        header = "\n".join(line for line in lines if line.startswith("##"))
        reader = vcfpy.Reader(io.StringIO("\n".join([*first, *lines, ""])))  # type: ignore[arg-type]
        annotations = Annotations(reader.header, self._options)
        if not annotations.present:
            self._study.note("VCFs not used, as no annotation names their genes", self._path.name)
            return
        if "##filtering_status=Warning: unfiltered" in header and not self._options.keep_filtered:
            self._study.note("VCFs not used, as Mutect2's calls are not filtered", self._path.name)
            return
        if not text.endswith(("\n", "\r")):
            self._study.note("VCFs that end within a line, and may be cut short", self._path.name)
        columns = reader.header.samples.names if reader.header.samples else []
        tumours, normals = tumours_and_normals(self._path, header, columns)
        for column in sorted(set(columns).difference(tumours, normals)):
            self._study.note("sample columns of VCFs not used", f"{self._path.name}: {column}")
        self._name_samples(tumours or [""], header)
        for line in header.splitlines():
            if line.startswith("##reference="):
                self._study.builds |= builds_named(line)
        # A caller pairs one person's tumours with a normal. Without one, the file may be a cohort.
        is_paired = len(normals) == 1 or stated_in(header, "normal")
        patient = self._named_by_file if len(tumours) > 1 and is_paired else ""
        self.line = header.count("\n") + 3
        for record in reader:
            for allele in range(len(record.ALT) if record else 0):
                yield from self._calls_of(record, allele, annotations, normals, patient)
            self.line += 1

    def _name_samples(self, tumours: list[str], header: str) -> None:
        stated = stated_in(header, "tumour")
        for column in tumours:
            name = stated[0] if len(stated) == len(tumours) == 1 and column == "TUMOR" else column
            is_placeholder = key_of(name) in ("", *PLACEHOLDERS)
            self.samples[column] = self._named_by_file if is_placeholder else name
            self._study.note("tumour columns of VCFs", f"{self._path.name}: {column or 'none'}")

    def _calls_of(
        self, record: Any, allele: int, annotations: Annotations, normals: list[str], patient: str
    ) -> Iterator[Call]:
        place = f"{self._path.name} row {self.line}"
        alternate, by_column = record.ALT[allele].serialize(), record.call_for_sample
        flags = sorted(set(record.FILTER) - {"PASS"})
        found = annotations.best(record, allele)
        if flags and not self._options.keep_filtered:
            self._study.leave_out(f"FILTER is not PASS ({flags[0]})", place)
        elif not alternate.isalpha():
            self._study.leave_out("no small variant", place)
        elif any(allele + 1 in (by_column[column].gt_alleles or ()) for column in normals):
            self._study.leave_out("the normal's genotype has it", place)
        elif found is None:
            self._study.leave_out("no gene", place)
        else:
            locus = str(_as_in_a_maf(record.CHROM, record.POS, record.REF, alternate))
            for column, sample in self.samples.items():
                alt, ref = (
                    _reads(by_column[column].data, record, allele) if column else (None, None)
                )
                genotype = set(by_column[column].gt_alleles or ()) - {None} if column else set()
                has_it = allele + 1 in genotype if genotype else alt or not column
                is_only_tumour = len(self.samples) == 1 and len(record.ALT) == 1
                if has_it or is_only_tumour or (patient and alt is not None):
                    gene, effect, protein = found[:3]
                    yield Call(
                        sample,
                        gene,
                        locus,
                        effect,
                        protein,
                        alt,
                        ref,
                        None,
                        patient,
                        line=self.line,
                    )


def _reads(data: dict[str, Any], record: Any, allele: int) -> tuple[int | None, int | None]:
    """The variant reads, and the rest."""

    def counts(name: str) -> list[Any]:
        value = data.get(name)
        values = value if isinstance(value, list) else str(value).split(",")
        return [int(count) if str(count).isdecimal() else None for count in values]

    depths, base = counts("AD"), record.ALT[allele].serialize()
    if len(depths) == len(record.ALT) + 1 and None not in depths:
        return depths[allele + 1], sum(depths) - depths[allele + 1]
    # Strelka's first tier, of a substitution and of an indel; then VarScan's counts.
    for variant, reference in ((f"{base}U", f"{record.REF}U"), ("TIR", "TAR"), ("AD", "RD")):
        alt, ref = counts(variant)[:1], counts(reference)[:1]
        if alt and ref and None not in (*alt, *ref):
            return alt[0], ref[0]
    shares, (depth,) = data.get("AF"), counts("DP")[:1] or [None]
    shares = shares if isinstance(shares, list) else str(shares).split(",")
    if depth and len(shares) == len(record.ALT) and shares[allele] not in (None, "None", "."):
        reads = round(depth * float(shares[allele]))
        return reads, depth - reads
    return None, None


def _as_in_a_maf(chromosome: str, position: int, reference: str, alternate: str) -> Locus:
    """Without the base that anchors an indel, so that a variant has one id in both formats.

    >>> str(_as_in_a_maf("chr5", 100, "TC", "T")), str(_as_in_a_maf("5", 100, "C", "CTA"))
    ('5:101:C>-', '5:100:->TA')
    """
    shared = sum(takewhile(bool, map(str.__eq__, reference, alternate)))
    reference, alternate = reference[shared:].upper(), alternate[shared:].upper()
    start = position + shared - (not reference)
    return Locus(chromosome_name(chromosome), start, reference or "-", alternate or "-")
