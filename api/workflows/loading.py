"""load: reads a study, builds it, and says what was found."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import index
from pathlib import Path

import pandas as pd

from evotrail.cypher.studies import stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.driver_lists import driver_list
from evotrail.loaders.genes import Symbols
from evotrail.loaders.hypermutation import mark_hypermutated
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.reading import Content, read_input
from evotrail.model.build_options import DEFAULTS, differing_options
from evotrail.model.choices import TreeScore, choose
from evotrail.model.errors import InputError, require
from evotrail.model.names import require_name
from evotrail.model.stored import StoredStudy
from evotrail.model.study import Study, patient_digest, put_in_order, study_digest
from evotrail.workflows import storing
from evotrail.workflows.adding_segments import add_copy_numbers
from evotrail.workflows.building import build
from evotrail.workflows.session import Session
from evotrail.workflows.summary import summary_of

NOT_STORED = "checked, not stored"


@dataclass(frozen=True)
class LoadRequest:
    path: Path | None
    study: str
    cancer_type: str | None = None
    format: str | None = None
    columns: list[str] = field(default_factory=list)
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
    if study is None:
        require(
            _stored(session, request),
            f"No study is called {request.study!r}, and these files only add to one. Load the "
            "study first. If they hold mutations, name their columns with --column.",
        )
        return _write(session, request, lambda tx: _add_to_study(tx, request, content))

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
    if request.append:
        stored = _stored(session, request)
        require(stored, f"No study is called {study.id!r}, so there is none to append to.")
        # It says which calls are from blood.
        study.cancer_type = study.cancer_type or (stored.cancer_type if stored else None)
    build(study)
    put_in_order(study)
    if request.dry_run and (request.replace or not _stored(session, request)):
        return summary_of(study, NOT_STORED)
    study.digest = study_digest(map(patient_digest, study.patients), study.panels)
    if request.append:
        return _write(
            session, request, lambda tx: (study, storing.append(tx, study, options.symbols))
        )
    return _write(session, request, lambda tx: (study, storing.store(tx, study, request.replace)))


def read_unstored(request: LoadRequest) -> Study:
    """With its drivers and panels, and no trees."""
    study = read_input(request.path, _reading_options(request)).study
    if study is None:
        raise InputError(f"{request.path} holds no alterations.")
    study.cancer_type = request.cancer_type or study.cancer_type
    mark_hypermutated(study)
    put_in_order(study)
    return study


def _reading_options(request: LoadRequest) -> LoadOptions:
    symbols = Symbols(request.symbols, request.keep_names)
    return LoadOptions(
        symbols=symbols,
        drivers=driver_list(request.drivers, symbols),
        keep_names=request.keep_names,
        format=request.format,
        columns=request.columns,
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


def _add_to_study(tx: Transaction, request: LoadRequest, content: Content) -> tuple[Study, str]:
    name, replace = request.study, request.replace
    if not content.copy_numbers:
        return storing.add_clinical(tx, name, content.clinical, replace)
    notes = []
    if content.clinical:
        notes = storing.add_clinical(tx, name, content.clinical, replace)[0].notes
    study, outcome = add_copy_numbers(tx, name, content.copy_numbers, replace)
    study.notes += notes
    return study, outcome


class _Rehearsed(Exception):
    """Rolls a dry run's transaction back."""

    def __init__(self, study: Study) -> None:
        self.study = study


def _write(
    session: Session, request: LoadRequest, work: Callable[[Transaction], tuple[Study, str]]
) -> pd.DataFrame:
    """A dry run does the same work, so that it refuses what a real load would."""

    def rehearse(tx: Transaction) -> tuple[Study, str]:
        raise _Rehearsed(work(tx)[0])

    try:
        return summary_of(*session.write(rehearse if request.dry_run else work))
    except _Rehearsed as rehearsed:
        session.read(stored_studies)  # purges what a large study has staged
        return summary_of(rehearsed.study, NOT_STORED)


def _stored(session: Session, request: LoadRequest) -> StoredStudy | None:
    """A dry run makes no database only to find it empty."""
    if request.dry_run and not session.server.exists():
        return None
    return session.read(stored_studies).get(request.study)
