"""signatures."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evotrail.cypher import cohorts, groups, runs
from evotrail.cypher.studies import input_hashes
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Case, Panels
from evotrail.model.errors import plural, require
from evotrail.model.names import GERMLINE_LABEL, SEEN_ALTERED, Edge
from evotrail.workflows.base import Names, log, names_in
from evotrail.workflows.runs import Runs, require_seed


class Survivors(NamedTuple):
    """Patients whose first two values are an endpoint's months and event."""

    studies: list[str]
    cases: list[Case]
    panels: Panels


def read_survivors(tx: Transaction, studies: list[str], endpoint: str, *more: str) -> Survivors:
    columns = [f"{endpoint}_months", f"{endpoint}_event", *more]
    return Survivors(
        studies, cohorts.read_cases(tx, studies, columns), cohorts.read_panels(tx, studies)
    )


def panel_hint(panels: Panels) -> str:
    """Where a gene may have been assayed after all."""
    hint = " A panel with no gene list counts only genes seen altered; `load --panel` gives one."
    return hint if any(SEEN_ALTERED in name for _, name in panels) else ""


def step_names(steps: list[Edge]) -> str:
    return ", ".join(f"{earlier or GERMLINE_LABEL} > {later}" for earlier, later in steps)


class Signatures(Runs):
    def signatures(
        self,
        run: str,
        *,
        endpoint: str = "OS",
        studies: Names = (),
        baseline: bool = False,
        pairs: bool = False,
        permutations: int = 9_999,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Finds risk groups from an ASCETIC run's steps, in its own patients or in `studies`.

        They replace the run's earlier ones. `baseline` fits single genes instead, and `pairs`
        compares each arc's carriers with those of its first gene only; neither stores anything.
        """
        from evotrail.analytics.survival import risk  # lifelines is slow to import
        from evotrail.analytics.survival.signatures import steps_of

        require(not (baseline and pairs), "Choose one of --baseline and --pairs.")
        require(99 <= permutations <= 1_000_000, "--permutations must be from 99 to 1,000,000.")
        require_seed(seed)
        endpoint = endpoint.lower()

        def state(tx: Transaction) -> tuple[dict[str, Any], dict[str, str], Survivors]:
            stored = runs.find_fresh_run(tx, run, "ascetic")
            inputs = input_hashes(tx, names_in(studies) or stored["studies"])
            return stored, inputs, read_survivors(tx, list(inputs), endpoint)

        def read(tx: Transaction) -> tuple[Any, list[str], list[Edge]]:
            found = state(tx)
            cohorts.require_endpoint(endpoint, cohorts.clinical_columns(tx, found[1]))
            genes = [row["alteration"] for row in tx.rows("show/ascetic/ranking", run=run)]
            arcs = [(row["from"], row["to"]) for row in tx.rows("show/ascetic/edges", run=run)]
            return found, genes, arcs

        before, genes, arcs = self._graph.read(read)
        stored, _, cohort = before
        if pairs:
            return _pairs(cohort, arcs)
        steps = steps_of(genes, [] if baseline else arcs)
        measured = risk.measure_steps(cohort.cases, cohort.panels, steps)
        outcomes, usable = risk.outcomes_of(cohort.cases)
        model = risk.learn(
            measured, outcomes, usable, endpoint, cohort.studies, int(permutations), int(seed)
        )
        assigned = risk.groups_of(measured, model)
        rows = usable & measured.known
        signatures = risk.signatures_of(
            model, measured.x[rows], assigned[rows], outcomes.rows(rows)
        )

        if unmeasured := [step for step in steps if step not in measured.steps]:
            log.warning(
                "Steps left out, as too few patients are known to be assayed for them: %s.%s",
                step_names(unmeasured),
                panel_hint(cohort.panels),
            )
        if not rows.all():
            log.info(
                "Left out: %s with no %s, and %d not assayed for every step.",
                plural(int((~usable).sum()), "patient"),
                endpoint.upper(),
                (usable & ~rows).sum(),
            )
        if not model.cuts:
            log.warning(
                "No prognostic signature: no step predicts %s (p = %.3g).",
                endpoint.upper(),
                model.p,
            )
        if baseline:
            columns = ["group", "patients", "events", "median_months"]
            frame = pd.DataFrame([{name: getattr(s, name) for name in columns} for s in signatures])
            described = [signature.description for signature in signatures]
            return frame.assign(
                p=model.p, concordance=model.concordance, endpoint=endpoint, steps=described
            )

        risks = measured.risk(model).tolist()
        members = [
            (case.study, case.patient, {"group": group, "risk": own if group else None})
            for case, group, own in zip(cohort.cases, assigned.tolist(), risks, strict=True)
        ]

        def store(tx: Transaction) -> None:
            unchanged = _canonical(state(tx)) == _canonical(before)
            require(unchanged, "The run or its studies changed during the analysis. Run it again.")
            groups.store_risk_model(tx, stored, model, signatures, members)

        self._graph.write(store)
        return self.show(run, "signatures")


def _canonical(state: tuple[dict[str, Any], dict[str, str], Survivors]) -> object:
    return state[:2], [(case.study, case.patient, case.values) for case in state[2].cases]


def _pairs(cohort: Survivors, arcs: list[Edge]) -> pd.DataFrame:
    from evotrail.analytics.genotypes import matrix_of
    from evotrail.analytics.survival.comparison import hazard_ratio
    from evotrail.analytics.survival.risk import outcomes_of

    outcomes, usable = outcomes_of(cohort.cases)
    rows = []
    for arc in arcs:
        matrix = matrix_of(cohort.cases, cohort.panels, list(arc))
        chosen = usable & matrix.carried[:, 0] & matrix.assayed[:, 1]
        both = matrix.carried[chosen, 1]
        rows.append((*arc, both.sum(), (~both).sum(), *hazard_ratio(both, outcomes.rows(chosen))))
    columns = ["from", "to", "both", "first_only", "hazard_ratio", "low", "high", "p"]
    frame = pd.DataFrame(rows, columns=columns)
    return frame.assign(p_adjusted=np.minimum(frame["p"] * frame["p"].count(), 1)).sort_values(
        "p", ignore_index=True
    )
