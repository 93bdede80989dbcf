"""classify."""

import pandas as pd

from evotrail.cypher import cohorts, runs
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Survivors
from evotrail.model.errors import plural, require
from evotrail.workflows.methods import kind_of
from evotrail.workflows.methods.method import Classifier
from evotrail.workflows.session import Session


def classify(
    session: Session,
    run: str,
    study: str,
    endpoint: str | None,
    enrichment: str | None,
    list_patients: bool,
) -> pd.DataFrame:
    require(not (enrichment and list_patients), "Choose one of --enrichment and --patients.")
    notes = session.notes

    def read(tx: Transaction) -> tuple[Classifier, str | None, Survivors]:
        stored = runs.find_run(tx, run)
        find_study(tx, study)
        classifier = kind_of(stored).classifier(tx, stored, notes)
        columns = cohorts.clinical_columns(tx, [study])
        chosen = _choose_endpoint(endpoint, classifier.endpoint, columns)
        column = cohorts.find_column(enrichment, columns) if enrichment else None
        return classifier, chosen, cohorts.read_survivors(tx, [study], chosen, column)

    classifier, chosen, target = session.read(read)
    trained_on = set(classifier.trained_on)
    unseen = [case for case in target.cases if trained_on.isdisjoint([case.study, *case.also_in])]
    require(unseen, f"The groups were learned on all of {study!r}; see `show {run} groups`.")
    if seen := len(target.cases) - len(unseen):
        notes.inform(f"Left out: {plural(seen, 'patient')} on whom the groups were learned.")
    groups, rules = classifier.classify(target._replace(cases=unseen))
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
    from evotrail.analytics.survival.tables import by_group  # lifelines is slow to import

    if chosen is None:
        notes.warn("The study has no survival endpoint, so the groups are not compared.")
    return by_group(unseen, groups, rules, chosen)


def _choose_endpoint(asked: str | None, trained_on: str | None, columns: list[str]) -> str | None:
    if asked:
        cohorts.require_endpoint(asked, columns)
        return asked.lower()
    available = cohorts.endpoints_among(columns)
    return next((name for name in (trained_on, "os", *available) if name in available), None)
