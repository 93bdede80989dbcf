"""Marks the tumours in which most drivers are there by chance."""

from evotrail.loaders.genes import built_in_genes
from evotrail.model import limits
from evotrail.model.alterations import Alteration, Kind
from evotrail.model.study import Patient, Study
from evotrail.model.thresholds import MOST_MUTATED_DRIVERS
from evotrail.model.timing import FROM_SEGMENTS


def mark_hypermutated(study: Study) -> None:
    """Each patient is judged by its own drivers, so no other patient changes its mark."""
    cancer_genes = {symbol for symbol, role, *_ in built_in_genes() if role}
    takes_every_gene = study.options.get("drivers") == "all"
    for patient in study.patients:
        drivers = {
            v.alteration for v in patient.variants if v.driver and v.variant != FROM_SEGMENTS
        }
        # Where nobody chose among a patient's mutations, the built-in list does.
        if takes_every_gene or _lists_only_drivers_of_a_tree(patient):
            counted = drivers & cancer_genes
        else:
            counted = {name for name in drivers if Alteration.parse(name).kind is Kind.MUTATION}
        has_too_many = len(drivers) > limits.ORDERED_DRIVERS
        patient.hypermutated = has_too_many or len(counted) > MOST_MUTATED_DRIVERS
        if patient.hypermutated:
            study.note("hypermutated tumours, which analyses leave out", patient.id)
        if has_too_many:
            topic = f"patients with over {limits.ORDERED_DRIVERS:,} drivers, which are not ordered"
            study.note(topic, patient.id)


def _lists_only_drivers_of_a_tree(patient: Patient) -> bool:
    return patient.source in ("tree", "graph") and all(hit.driver for hit in patient.variants)
