"""Single cells' genotypes: a row for each genotype of each sample, with its number of cells."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files
from evotrail.loaders.formats.variant_names import event_of, variant_named
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.table import read_table
from evotrail.loaders.values import count, is_missing
from evotrail.model import limits
from evotrail.model.clones import gather_clones
from evotrail.model.errors import Faults
from evotrail.model.study import Patient, Sample, Study, Variant

PATIENT = ["patient", "patient_id"]
SAMPLE = ["sample", "sample_id"]
REQUIRED = {
    "id": [*SAMPLE, *PATIENT],
    "variants": ["variants"],
    "genotype": ["genotype"],
    "cells": ["cells", "n_cells", "cell_count", "count"],
}
TABLE = FileKind(
    "genotypes",
    columns=[
        {"variants": REQUIRED["variants"], "genotype": REQUIRED["genotype"]},
        {"any": ["variants", "genotype"], "cells": ["cells"], "id": REQUIRED["id"]},
    ],
)

MISSING, WILD_TYPE, HETEROZYGOUS, HOMOZYGOUS = -1, 0, 1, 2
_CALLS = {
    "0": WILD_TYPE,
    "1": HETEROZYGOUS,
    "2": HOMOZYGOUS,
    "3": MISSING,
}  # Tapestri's codes

Genotype = frozenset[tuple[str, int]]  # each variant's name and call


def read(files: Files, options: LoadOptions) -> Study:
    table = read_table(files.single(TABLE), REQUIRED, {"patient": PATIENT, "sample": SAMPLE})
    faults = Faults()
    cells_of: dict[str, Counter[Genotype]] = defaultdict(Counter)
    first_rows: dict[tuple[str, str], tuple[int, set[str]]] = {}
    lines: dict[tuple[str, str, Genotype], int] = {}
    rows = table.rows("patient", "sample", "variants", "genotype", "cells")
    for line, patient, sample, variants, calls, cells in rows:
        name = patient if "patient" in table else sample
        try:
            if not name:
                raise ValueError(f"{'patient' if 'patient' in table else 'sample'} is empty")
            genotype = genotype_of(variants, calls)
            listed = {variant for variant, _ in genotype}
            first, expected = first_rows.setdefault((name, sample), (line, listed))
            if listed != expected:
                raise ValueError(f"its variants are not those of row {first}, of the same sample")
            if (earlier := lines.setdefault((name, sample, genotype), line)) != line:
                raise ValueError(f"the genotype {calls[:80]} is in row {earlier} too")
            if (number := count(cells, "cells")) is None:
                raise ValueError("cells is empty")
            cells_of[name][genotype] += number
        except ValueError as error:
            faults.add(str(error), table.file, line, name)
    return study_of(cells_of, table.file, faults, options)


def study_of(
    cells_of: dict[str, Counter[Genotype]], file: Path, faults: Faults, options: LoadOptions
) -> Study:
    study = Study([])
    for name, by_genotype in cells_of.items():
        if len(by_genotype) > limits.GENOTYPES_PER_PATIENT:
            limit = f"the limit of {limits.GENOTYPES_PER_PATIENT:,}"
            problem = f"{len(by_genotype):,} genotypes are more than {limit}"
            faults.add(problem, file, patient=name)
        elif not by_genotype.total():
            faults.add("every genotype has 0 cells", file, patient=name)
        else:
            study.patients.append(_patient(name, +by_genotype, study, options))
    faults.refuse_if_any()
    study.note("cells", count=sum(by_genotype.total() for by_genotype in cells_of.values()))
    call_drivers(study, options, input_calls_drivers=False)
    return study


def genotype_of(variants: str, calls: str) -> Genotype:
    names = [name.strip() for name in re.split("[;,|]", variants) if name.strip()]
    values = [value.strip() for value in re.split("[_;,|]", calls)]
    if not names or not calls:
        raise ValueError(f"{'genotype' if names else 'variants'} is empty")
    if len(set(names)) < len(names):
        raise ValueError(f"the variant {Counter(names).most_common(1)[0][0][:80]} is listed twice")
    if len(values) != len(names):
        raise ValueError(
            f"the genotype {calls[:80]!r} must have one call for each of the {len(names)} "
            f"variants, joined by _, and has {len(values)}"
        )
    for value in values:
        if value not in _CALLS and not (value and is_missing(value)):
            raise ValueError(f"a call must be 0, 1, 2, or 3 or NA if missing, not {value[:80]!r}")
    return frozenset(zip(names, (_CALLS.get(value, MISSING) for value in values), strict=True))


def _patient(name: str, rows: Counter[Genotype], study: Study, options: LoadOptions) -> Patient:
    spellings = defaultdict(list)
    for variant in sorted({variant for genotype in rows for variant, _ in genotype}):
        spellings[event_of(variant)].append(variant)
    cells: Counter[tuple[int, ...]] = Counter()
    for genotype, number in rows.items():
        called = dict(genotype)
        each_event = (max(called.get(v, MISSING) for v in names) for names in spellings.values())
        cells[tuple(each_event)] += number
    if len(cells) == 1:  # a lone sample would pass for a single biopsy
        cells[(WILD_TYPE,) * len(spellings)] += 0
    genotypes = sorted(cells, key=lambda calls: (-cells[calls], calls))

    samples = [Sample(f"G{n}", cells=cells[calls]) for n, calls in enumerate(genotypes, 1)]
    patient = Patient(name, "binary", samples)
    for (event, names), calls in zip(spellings.items(), zip(*genotypes, strict=True), strict=True):
        if max(calls) <= WILD_TYPE:
            study.note("variants left out, as no cell shows them", f"{name}: {event}")
            continue
        if len(names) > 1:
            study.note("insertions at one position, read as one variant", f"{name}: {event}")
        patient.variants.append(_variant(event if len(names) > 1 else names[0], calls, options))

    # The clones of the published score for 0/1 data. The score for cells finds others.
    patterns = sorted({v.ccf for v in patient.variants}, key=lambda ccf: (-ccf.count(1), str(ccf)))
    for hit in patient.variants:
        hit.clone = str(patterns.index(hit.ccf) + 1)
    study.notes += gather_clones(patient)
    return patient


def _variant(name: str, calls: tuple[int, ...], options: LoadOptions) -> Variant:
    variant = variant_named(name)
    variant.alteration = options.drivers.gene_of(name) or variant.alteration
    variant.ccf = tuple(None if call == MISSING else float(call > WILD_TYPE) for call in calls)
    if HOMOZYGOUS in calls:  # only one of the locus's two alleles was seen
        variant.copies = tuple(1.0 if call == HOMOZYGOUS else 2.0 for call in calls)
    return variant


FORMAT = Format(names=("genotypes",), read=read, shown_by=(TABLE,))
