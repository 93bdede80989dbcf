"""Names a study's alterations, marks its drivers and records what was assayed."""

from collections import Counter
from collections.abc import Mapping

from msgspec import structs

from evotrail.loaders.genes import is_date
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.panels import EXOME, UNNAMED, GenePanels, cover_stray_calls, panel_less
from evotrail.model.alterations import Alteration
from evotrail.model.study import Study

REPORTED = "the drivers that the input reports"


def rename(study: Study, options: LoadOptions) -> None:
    for patient in study.patients:
        for variant in list(patient.variants):
            current, *other_arms = options.symbols.names(variant.alteration)
            if current != variant.alteration:
                variant.original = variant.original or variant.alteration
                variant.alteration = current
            patient.variants += [structs.replace(variant, alteration=arm) for arm in other_arms]
    report_names(study)


def report_names(study: Study) -> None:
    names = Counter((v.original, v.alteration) for p in study.patients for v in p.variants)
    for (original, current), count in sorted(names.items()):
        if is_date(current):
            study.note("variants whose gene a spreadsheet turned into a date", current, count)
        elif original and original != Alteration.parse(current).gene:
            study.note("variants renamed", f"{original} is {current}", count)


def call_drivers(
    study: Study,
    options: LoadOptions,
    input_calls_drivers: bool,
    measured: Mapping[str, frozenset[str]] | None = None,
) -> None:
    """`input_calls_drivers`: its drivers stand, less any that are off the user's list.

    `measured` gives the alterations that each patient was tested for, if the input says.
    """
    rename(study, options)
    drivers = options.drivers
    variants = [variant for patient in study.patients for variant in patient.variants]
    if not input_calls_drivers or drivers.given:
        for variant in variants:
            variant.driver = drivers.is_driver(variant)
    called = {variant.alteration for variant in variants if variant.driver}

    if measured is not None:
        _cover_measured(study, options, measured)
        return
    panels = GenePanels(options)
    seen = {variant.alteration for variant in variants}
    if input_calls_drivers and not panels.default:
        panel, covered = REPORTED, called
        study.note(f"patients assayed with {panel}", f"{len(called)} drivers", len(study.patients))
    else:
        panel = panels.assay_of_unnamed(seen)
        kinds = {Alteration.parse(name).kind for name in seen}
        of_genes = {name for name in called if Alteration.parse(name).gene}
        # A list of genes settles what its panel covers.
        beyond = called - of_genes if panel in panels.genes else called
        covered = beyond | panels.covered(panel, kinds, seen)
        covered |= {
            name for name in of_genes if panels.holds(panel, str(Alteration.parse(name).gene))
        }
        if panel == UNNAMED:
            study.panels_if_exome[panel] = sorted(called | panels.covered(EXOME, kinds, seen))
        panels.describe(study, panel, len(study.patients))
    study.panels[panel] = sorted(covered)
    for patient in study.patients:
        patient.panels = [panel]
    cover_stray_calls(study)


def _cover_measured(
    study: Study, options: LoadOptions, measured: Mapping[str, frozenset[str]]
) -> None:
    def callable_among(written: frozenset[str]) -> set[str]:
        names = {name for each in written for name in options.symbols.names(each)}
        return set(filter(options.drivers.could_call, names)) if options.drivers.given else names

    distinct = {written: callable_among(written) for written in set(measured.values())}
    everything = set().union(*distinct.values())
    for patient in study.patients:
        covered = distinct[measured[patient.id]]
        patient.panels = [panel_less(REPORTED, everything - covered)]
        study.panels.setdefault(patient.panels[0], sorted(covered))
    study.note(f"patients assayed with {REPORTED}", f"{len(everything)} drivers", len(measured))
