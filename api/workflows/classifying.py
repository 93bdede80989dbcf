"""classify."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from evotrail.analytics.arrays import Ints
from evotrail.analytics.genotypes import matrix_of, sequenced, widely_assayed
from evotrail.cypher import cohorts, groups, runs
from evotrail.cypher.studies import find_study
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Case
from evotrail.model.errors import InputError, plural, require
from evotrail.model.names import column_name
from evotrail.workflows.base import Base, log
from evotrail.workflows.signatures import Survivors, panel_hint, read_survivors, step_names
from evotrail.workflows.subgroups import rule_learner

Classifier = Callable[[Survivors], tuple[Ints, dict[int, str]]]  # groups, and each one's rule


class Classifying(Base):
    def classify(
        self,
        run: str,
        study: str,
        *,
        endpoint: str | None = None,
        enrichment: str | None = None,
        patients: bool = False,
    ) -> pd.DataFrame:
        """Places another study's patients in a run's groups, and compares the groups' survival.

        Returns a row for each group; or with `enrichment`, for each group and label of that
        clinical column; or with `patients`, for each patient.
        """
        require(not (enrichment and patients), "Choose one of --enrichment and --patients.")
        column = enrichment and column_name(enrichment)

        def read(tx: Transaction) -> tuple[Classifier, list[str], str | None, Survivors]:
            stored = runs.find_run(tx, run)
            find_study(tx, study)
            require(
                stored["method"] in _READERS, f"Run {run!r} has no groups; name one of its parts."
            )
            classifier, trained_on, usual = _READERS[stored["method"]](tx, stored)
            columns = cohorts.clinical_columns(tx, [study])
            available = cohorts.endpoints_among(columns)
            chosen = (
                endpoint.lower()
                if endpoint
                else next((e for e in (usual, "os", *available) if e in available), None)
            )
            if chosen:
                cohorts.require_endpoint(chosen, columns)
            if column:
                cohorts.require_column(column, columns)
            return (
                classifier,
                trained_on,
                chosen,
                read_survivors(tx, [study], chosen or "", column or ""),
            )

        classifier, trained_on, chosen, target = self._graph.read(read)
        unseen = [
            case
            for case in target.cases
            if not {case.study, *case.also_in}.intersection(trained_on)
        ]
        require(
            unseen,
            f"The groups were learned on all of {study!r}; see `show {run} groups`.",
        )
        if seen := len(target.cases) - len(unseen):
            log.info("Left out: %s on whom the groups were learned.", plural(seen, "patient"))
        assigned, rules = classifier(target._replace(cases=unseen))
        if not assigned.all():
            log.info(
                "Group 0: %s not assayed for what the rules need.",
                plural(int((assigned == 0).sum()), "patient"),
            )

        if patients:
            return pd.DataFrame(
                {"study": study, "patient": [c.patient for c in unseen], "group": assigned}
            )
        if column:
            from evotrail.analytics.enrichment import enrichment as test_labels

            return test_labels(assigned, [case.values[2] for case in unseen])
        return _survival(unseen, assigned, rules, chosen)


def _survival(
    cases: list[Case], assigned: Ints, rules: dict[int, str], endpoint: str | None
) -> pd.DataFrame:
    from evotrail.analytics.survival.comparison import log_rank, median_months
    from evotrail.analytics.survival.risk import outcomes_of

    if endpoint is None:
        log.warning("The study has no survival endpoint, so the groups are not compared.")
    outcomes, usable = outcomes_of(cases)
    tested = usable & (assigned > 0)
    p, test = log_rank(assigned[tested], outcomes.rows(tested))
    rows = []
    for group in sorted(set(assigned.tolist())):
        own = outcomes.rows(usable & (assigned == group))
        rows.append(
            {
                "group": group,
                "patients": int((assigned == group).sum()),
                "with_survival": len(own.event),
                "events": int(own.event.sum()),
                "median_months": median_months(own.months, own.event),
                "p": p,
                "test": test,
                "endpoint": endpoint,
                "rule": rules.get(group, "unassigned"),
            }
        )
    return pd.DataFrame(rows)


def _by_risk(tx: Transaction, run: dict[str, Any]) -> tuple[Classifier, list[str], str | None]:
    from evotrail.analytics.survival import risk

    name = run["run"]
    stored = groups.read_risk_model(tx, name)
    if stored is None:
        raise InputError(
            f"Run {name!r} has no prognostic signature. `evotrail signatures {name}` looks for one."
        )
    require(not stored.stale, groups.stale_signatures_message(name))
    require(
        stored.cuts,
        f"Run {name!r} has no prognostic signature for {stored.endpoint.upper()}, so no groups.",
    )
    training = read_survivors(tx, stored.studies, stored.endpoint)
    steps = list(zip(stored.step_from, stored.step_to, strict=True))

    def classify(target: Survivors) -> tuple[Ints, dict[int, str]]:
        model = stored
        measurable = risk.measure_steps(target.cases, target.panels, steps).steps
        if missing := [
            s for s, c in zip(steps, model.coefficients, strict=True) if c and s not in measurable
        ]:
            log.warning(
                "Too few are known to be assayed for %s, so the model was learned again without.%s",
                step_names(missing),
                panel_hint(target.panels),
            )
            model = risk.learn(
                risk.measure_steps(training.cases, training.panels, measurable),
                *risk.outcomes_of(training.cases),
                endpoint=model.endpoint,
                studies=model.studies,
                permutations=model.permutations,
                seed=model.seed,
            )
            require(model.cuts, "No step that both studies assayed is prognostic.")
        weights = zip(model.step_from, model.step_to, model.coefficients, strict=True)
        used = {(earlier, later): weight for earlier, later, weight in weights if weight}
        measured = risk.measure_steps(target.cases, target.panels, list(used))
        formula = "risk"
        if missing:  # `show RUN steps` does not describe this model
            terms = (f"{weight:+.4g} [{step_names([step])}]" for step, weight in used.items())
            formula = f"refitted risk ({' '.join(terms)})"
        bounds = [-np.inf, *model.cuts, np.inf]
        rules = {
            n: f"{formula} from {bounds[n - 1]:.4g} to below {bounds[n]:.4g}"
            for n in range(1, len(bounds))
        }
        return risk.groups_of(measured, model), rules

    return classify, stored.studies, stored.endpoint


def _by_rules(tx: Transaction, run: dict[str, Any]) -> tuple[Classifier, list[str], str | None]:
    drivers, learn = rule_learner(tx, run)

    def classify(target: Survivors) -> tuple[Ints, dict[int, str]]:
        matrix = widely_assayed(
            matrix_of(target.cases, target.panels, drivers), sequenced(target.cases)
        )
        if missing := [name for name in drivers if name not in matrix.names]:
            log.warning(
                "Left out of the rules, as too few are known to be assayed for them: %s.%s",
                ", ".join(missing),
                panel_hint(target.panels),
            )
        found = learn(matrix.names)
        log.info(
            "Rules on %s. Cross-validated accuracy: %.0f%% (naming the largest group: %.0f%%).",
            plural(len(matrix.names), "driver"),
            100 * found.accuracy,
            100 * found.baseline,
        )
        rules = {
            group: "; or ".join(leaf.text() for leaf in found.leaves if leaf.group == group)
            for group in {leaf.group for leaf in found.leaves}
        }
        return found.apply(matrix) * sequenced(target.cases), rules

    return classify, run["studies"], None


_READERS = {"ascetic": _by_risk, "revolver": _by_rules}
