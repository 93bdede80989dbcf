"""load: reads a study, builds it, and says what was found."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from operator import index
from pathlib import Path

import pandas as pd

from evotrail.cypher.studies import stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.clinical.tables import ClinicalTable
from evotrail.loaders.copy_number.attach import CopyNumbers
from evotrail.loaders.driver_lists import driver_list
from evotrail.loaders.genes import Symbols
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.reading import read_input
from evotrail.model.build_options import DEFAULTS, differing_options
from evotrail.model.choices import TreeScore, choose
from evotrail.model.errors import require
from evotrail.model.names import require_name
from evotrail.model.study import Patient, Study, patient_digest, put_in_order, study_digest
from evotrail.model.timing import FROM_SEGMENTS
from evotrail.workflows import storing
from evotrail.workflows.adding_segments import add_copy_numbers, with_copy_numbers
from evotrail.workflows.building import build
from evotrail.workflows.session import Session


@dataclass(frozen=True)
class LoadRequest:
    path: Path | None
    study: str
    cancer_type: str | None = None
    format: str | None = None
    clinical: list[Path] = field(default_factory=list)
    endpoints: list[str] = field(default_factory=list)
    drivers: str | Path | None = None
    symbols: Path | None = None
    panels: list[str] = field(default_factory=list)
    ccf: Path | None = None
    trees: Path | None = None
    segments: list[Path] = field(default_factory=list)
    purity: list[Path] = field(default_factory=list)
    skip_segments: bool = False
    objects: list[str] = field(default_factory=list)
    tree_score: str | None = None
    max_trees: int | None = None
    min_clone_size: int | None = None
    pass_only: bool = False
    keep_filtered: bool = False
    keep_names: bool = False
    replace: bool = False
    append: bool = False
    dry_run: bool = False


def load(session: Session, request: LoadRequest) -> pd.DataFrame:
    require_name(request.study, "study id")
    require(not (request.replace and request.append), "Choose one of --replace and --append.")
    require(
        not (request.pass_only and request.keep_filtered),
        "Choose one of --pass-only and --keep-filtered.",
    )
    copy_numbers = request.segments or request.purity
    require(
        request.path or request.clinical or copy_numbers,
        "Name a file or a folder to load, or --clinical or --segments to add to the study.",
    )
    require(not (copy_numbers and request.skip_segments), "Choose --segments or --skip-segments.")
    options = _reading_options(request)
    stated = _stated_build_options(request, options)
    content = read_input(request.path, options)
    study = content.study
    if content.copy_numbers:
        return _load_copy_numbers(session, request, content.copy_numbers, content.clinical)
    if study is None:
        return _load_clinical(session, request, content.clinical)

    study.id, study.cancer_type = request.study, request.cancer_type or study.cancer_type
    if content.is_built:
        differing = differing_options(study.options, study.options | stated)
        require(
            not differing,
            f"{request.path} is an export, which was built with {differing}, and loads as it is. "
            "Leave that option out, or load the study's own files with it.",
        )
    else:
        study.options = DEFAULTS | stated
    if request.append and not (study.cancer_type or request.dry_run):
        stored = session.read(stored_studies).get(study.id)
        study.cancer_type = stored.cancer_type if stored else None  # which calls are from blood
    build(study)
    put_in_order(study)
    if request.dry_run:
        return _summary(study, "checked, not stored")
    study.digest = study_digest(map(patient_digest, study.patients), study.panels)
    if request.append:
        outcome = session.write(lambda tx: storing.append(tx, study, options.symbols))
    else:
        outcome = session.write(lambda tx: storing.store(tx, study, request.replace))
    return _summary(study, outcome)


def _reading_options(request: LoadRequest) -> LoadOptions:
    symbols = Symbols(request.symbols, request.keep_names)
    return LoadOptions(
        symbols=symbols,
        drivers=driver_list(request.drivers, symbols),
        keep_names=request.keep_names,
        format=request.format,
        clinical=request.clinical,
        endpoints=request.endpoints,
        ccf=request.ccf,
        trees=request.trees,
        segments=request.segments,
        purity=request.purity,
        skip_segments=request.skip_segments,
        panels=request.panels,
        objects=request.objects,
        pass_only=request.pass_only,
        keep_filtered=request.keep_filtered,
    )


def _stated_build_options(
    request: LoadRequest, options: LoadOptions
) -> dict[str, bool | int | str]:
    """Only those that the user gave."""
    stated: dict[str, bool | int | str] = {}
    if request.tree_score is not None:
        stated["tree_score"] = choose(TreeScore, request.tree_score, "--tree-score").value
    if request.max_trees is not None:
        stated["max_trees"] = index(request.max_trees)
    if request.min_clone_size is not None:
        stated["min_clone_size"] = index(request.min_clone_size)
    if request.keep_names:
        stated["keep_names"] = True
    if request.pass_only:
        stated["pass_only"] = True
    if request.keep_filtered:
        stated["keep_filtered"] = True
    if request.drivers is not None:
        stated["drivers"] = options.drivers.label()
    if request.symbols is not None:
        stated["symbols"] = options.symbols.label()
    return stated


def _load_copy_numbers(
    session: Session, request: LoadRequest, given: CopyNumbers, clinical: list[ClinicalTable]
) -> pd.DataFrame:
    name, replace = request.study, request.replace
    if request.dry_run:
        study, _ = session.read(lambda tx: with_copy_numbers(tx, name, given, replace))
        return _summary(study, "checked, not stored")

    def add(tx: Transaction) -> tuple[Study, str]:
        notes = storing.add_clinical(tx, name, clinical, replace)[0].notes if clinical else []
        study, outcome = add_copy_numbers(tx, name, given, replace)
        study.notes += notes
        return study, outcome

    return _summary(*session.write(add))


def _load_clinical(
    session: Session, request: LoadRequest, tables: list[ClinicalTable]
) -> pd.DataFrame:
    name = request.study
    if not request.dry_run:
        added = session.write(lambda tx: storing.add_clinical(tx, name, tables, request.replace))
        return _summary(*added)
    people = {row.patient or row.sample for table in tables for row in table.rows}
    study = Study([Patient(person, "presence") for person in people], id=name)
    study.notes = [note for table in tables for note in table.notes]
    return _summary(study, "clinical data only; checked, not stored")


def _summary(study: Study, outcome: str) -> pd.DataFrame:
    patients = study.patients
    hits = [variant for patient in patients for variant in patient.variants]
    variants = [variant for variant in hits if variant.variant != FROM_SEGMENTS]
    drivers = [variant for variant in variants if variant.driver]
    unplaced = sum(variant.clone is None for variant in drivers)
    rows = [
        ("patients", len(patients), f"study {study.id}: {outcome}"),
        ("samples", sum(len(patient.samples) for patient in patients), ""),
    ]
    if variants:
        rows += [
            ("variants", len(variants), ""),
            ("driver variants", len(drivers), "" if drivers else "name the drivers with --drivers"),
            ("distinct drivers", len({variant.alteration for variant in drivers}), ""),
            ("clones", sum(len(patient.clones) for patient in patients), ""),
            ("candidate trees", sum(len(patient.trees) for patient in patients), ""),
        ]
    if events := len(hits) - len(variants):
        rows.append(("doublings and arm events", events, "from the segments"))
    if epochs := Counter(variant.epoch for variant in drivers if variant.epoch):
        detail = ", ".join(f"{count:,} {epoch}" for epoch, count in epochs.most_common())
        rows.append(("driver variants with an epoch", epochs.total(), detail))
    if unplaced:
        reason = "copy-number calls, fusions, and mutations without read counts, a CCF or a clone"
        rows.append(("driver variants that cannot be ordered", unplaced, reason))
    counts: Counter[str] = Counter()
    details: dict[str, list[str]] = defaultdict(list)
    for note in study.notes:
        counts[note.topic] += note.count
        if note.detail:
            details[note.topic].append(note.detail)
    rows += [
        (topic, counts[topic], "; ".join(dict.fromkeys(details[topic]))) for topic in sorted(counts)
    ]
    return pd.DataFrame(rows, columns=["item", "count", "detail"])
