"""classify."""

from collections.abc import Collection

import pandas as pd

from evotrail.cypher import cohorts, runs
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Case, Survivors
from evotrail.model.errors import plural, require
from evotrail.model.selection import Key, Selection
from evotrail.model.settings import takes_hypermutated
from evotrail.workflows.filters import Filters, note_hypermutated
from evotrail.workflows.methods import kind_of
from evotrail.workflows.methods.method import Classifier
from evotrail.workflows.methods.scope import holds, members_of, of_its_types
from evotrail.workflows.session import Session


def classify(
    session: Session,
    run: str,
    study: str,
    endpoint: str | None,
    adjust: list[str],
    enrichment: str | None,
    list_patients: bool,
    filters: Filters,
) -> pd.DataFrame:
    require(not (enrichment and list_patients), "Choose one of --enrichment and --patients.")
    require(
        not (adjust and (enrichment or list_patients)),
        "--adjust goes with the comparison of survival, not with --enrichment or --patients.",
    )
    notes = session.notes

    def read(tx: Transaction) -> tuple[Classifier, str | None, Survivors, Collection[Key] | None]:
        stored = runs.find_run(tx, run)
        find_study(tx, study)
        classifier = kind_of(stored).classifier(tx, stored, notes)
        columns = cohorts.clinical_columns(tx, [study])
        chosen = _choose_endpoint(endpoint, classifier.endpoint, columns)
        members = (
            None if filters.cancer_types else of_its_types(tx, study, stored.parameter_values())
        )
        if members is not None:
            notes.inform(f"Taken: the {plural(len(members), 'patient')} of the run's cancer type.")
        if filters.cancer_types or filters.where:
            selected = filters._replace(studies=[study], keep_hypermutated=True).choose(tx, notes)
            members = selected.members if members is None else set(filter(selected.holds, members))
        if enrichment:
            target = cohorts.read_survivors(tx, [study], None, [enrichment], members)
        else:
            target = cohorts.read_survivors(tx, [study], chosen, adjust, members)
        if not takes_hypermutated(stored.parameter_values()):
            note_hypermutated(
                tx, Selection({study: None}, [], members=frozenset(members or ()) or None), notes
            )
            target = target.without_hypermutated()
        learned_on = members_of(tx, classifier.trained_on, stored.parameter_values())
        return classifier, chosen, target, learned_on

    def was_seen(case: Case) -> bool:
        used = {case.study, *case.also_in}.intersection(classifier.trained_on)
        return any(holds(learned_on)((name, case.patient)) for name in used)

    classifier, chosen, target, learned_on = session.read(read)
    unseen = [case for case in target.cases if not was_seen(case)]
    require(unseen, f"The groups were learned on all of {study!r}; see `show {run} groups`.")
    if seen := len(target.cases) - len(unseen):
        notes.inform(f"Left out: {plural(seen, 'patient')} on whom the groups were learned.")
    target = target._replace(cases=unseen)
    groups, rules = classifier.classify(target)
    if unassigned := groups.tolist().count(0):
        notes.inform(
            f"Group 0: {plural(unassigned, 'patient')} not assayed for what the rules need."
        )

    if list_patients:
        patients = [case.patient for case in unseen]
        return pd.DataFrame({"study": study, "patient": patients, "group": groups})
    if enrichment:
        from evotrail.analytics.enrichment import enrichment as test_labels

        return test_labels(groups, [case.values[2] for case in unseen])
    # SciPy and lifelines are slow to import.
    from evotrail.analytics.survival.covariates import note_unusable
    from evotrail.analytics.survival.tables import by_group

    if chosen is None:
        notes.warn("The study has no survival endpoint, so the groups are not compared.")
    else:
        note_unusable(target, chosen, notes)
    table = by_group(target, groups, rules, chosen)
    if chosen and table["p"].isna().all() and (table["group"] > 0).sum() > 1:
        notes.warn(
            "The groups cannot be compared: they have no events, or differ only by study, cancer "
            "type, number of drivers or --adjust."
        )
    return table


def _choose_endpoint(asked: str | None, trained_on: str | None, columns: list[str]) -> str | None:
    if asked:
        cohorts.require_endpoint(asked, columns)
        return asked.lower()
    available = cohorts.endpoints_among(columns)
    return next((name for name in (trained_on, "os", *available) if name in available), None)
