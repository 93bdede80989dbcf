"""trajectory: one pattern's evidence in every study."""

from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from evotrail.analytics.evidence.placement import Matrices
from evotrail.analytics.evidence.tally import OUTCOMES, SUPPORTING, Carriers, numbered_units, tally
from evotrail.cypher import cohorts
from evotrail.cypher.selection import Key, assayed_by_study, people_of
from evotrail.cypher.transaction import Transaction
from evotrail.model.cohorts import Case
from evotrail.model.errors import require
from evotrail.model.patterns import Pattern, parse_pattern
from evotrail.model.selection import Selection
from evotrail.workflows.base import Base, Names, log
from evotrail.workflows.filters import Filters, driver_named, units_of

if TYPE_CHECKING:
    from evotrail.analytics.arrays import Ints


class Evidence(NamedTuple):
    pattern: Pattern
    carriers: Carriers
    keys: list[Key]
    units: list[str]
    assayed: "Ints"
    counted: "Ints"
    unsure: Counter[str]  # by study, patients whose panel has no gene list and may cover it

    def table(self) -> pd.DataFrame:
        from evotrail.analytics.evidence.summary import evidence_rows  # SciPy is slow to import

        found = tally(self.pattern, self.carriers)
        return pd.DataFrame(
            evidence_rows(
                self.pattern, found, self.carriers, self.units, self.assayed, self.counted
            )
        )


class Trajectory(Base):
    def trajectory(
        self,
        pattern: str,
        *,
        studies: Names = (),
        cancer_types: Names = (),
        where: Names = (),
        by: str = "study",
        patients: bool = False,
        survival: bool = False,
        endpoint: str = "OS",
    ) -> pd.DataFrame:
        """A row for each study, then the pooled row.

        With `patients`, a row for each carrier instead. With `survival`, the pattern's supporters
        are compared with its other carriers.
        """
        require(not (patients and survival), "Choose one of --patients and --survival.")
        endpoint = endpoint.lower()

        def read(tx: Transaction) -> tuple[Evidence, list[Any]]:
            selection = Filters(studies, cancer_types, where).select(tx)
            parsed = parse_pattern(pattern, lambda name: driver_named(tx, name))
            evidence = read_evidence(tx, parsed, selection, by, identify=patients or survival)
            if survival:
                cohorts.require_endpoint(endpoint, cohorts.clinical_columns(tx, selection.studies))
                return evidence, cohorts.read_cases(
                    tx, selection.studies, [f"{endpoint}_months", f"{endpoint}_event"]
                )
            if patients:
                chosen = dict.fromkeys(selection.studies, True)
                return evidence, tx.rows("evidence/hits", alterations=parsed.names, studies=chosen)
            return evidence, []

        evidence, details = self._graph.read(read)
        if patients:
            return _patients(evidence, details)
        if survival:
            return _survival(evidence, details, endpoint)
        table = evidence.table()
        if evidence.unsure:
            log.warning(
                "`assayed` may be too low: it leaves out patients whose panel has no gene list and"
                " never showed one of these altered (%s). `load --panel` gives the list.",
                ", ".join(f"{count:,} of {study}" for study, count in evidence.unsure.items()),
            )
        warn_if_sampled(evidence.carriers.matrices)
        return table.rename(columns={"study": by.replace("-", "_")})


def warn_if_sampled(matrices: Matrices) -> None:
    if matrices.estimated:
        log.warning(
            "Some patients have so many drivers that their chances, and so p, were sampled."
        )


def read_evidence(
    tx: Transaction, pattern: Pattern, selection: Selection, by: str, identify: bool
) -> Evidence:
    people = people_of(tx, selection)
    units, number = numbered_units(units_of(selection.studies, by))
    found = tx.row(
        "evidence/carriers",
        alterations=pattern.names,
        studies=dict.fromkeys(selection.studies, True),
        identify=identify or people.meeting is not None,
    )
    keys = list(zip(found["studies"], found["patients"], strict=True))
    counted = np.array([key not in people.elsewhere for key in keys], dtype=bool)
    kept = np.array(list(map(people.holds, keys)), dtype=bool) & (counted | (by == "study"))
    carriers = Carriers(
        Matrices(found["relations"]),
        np.flatnonzero(kept),
        np.array(found["places"], dtype=np.int64).reshape(-1, len(pattern.names))[kept],
        np.array([number[study] for study in found["studies"]], dtype=np.int64)[kept],
        counted[kept],
        np.array(found["single_biopsy"], dtype=bool)[kept],
    )

    def by_unit(by_study: Counter[str]) -> "Ints":
        return np.bincount(list(number.values()), [by_study[study] for study in number]).astype(
            np.int64
        )

    assayed, elsewhere, unsure = assayed_by_study(tx, people, list(pattern.names))
    assayed_here, assayed_once = by_unit(assayed), by_unit(assayed - elsewhere)
    keys = [keys[row] for row in carriers.rows.tolist()] if identify else []
    return Evidence(
        pattern,
        carriers,
        keys,
        units,
        assayed_here if by == "study" else assayed_once,
        assayed_once,
        unsure,
    )


def _patients(evidence: Evidence, hits: list[dict[str, Any]]) -> pd.DataFrame:
    names, carriers = evidence.pattern.names, evidence.carriers
    of = {(row["study"], row["patient"]): row for row in hits}
    frame = pd.DataFrame(evidence.keys, columns=["study", "patient"]).assign(
        relation=[OUTCOMES[outcome] for outcome in tally(evidence.pattern, carriers).outcome],
        single_biopsy=carriers.single_biopsy,
        counted=carriers.counted,
    )
    for kind in ("clones", "variants"):
        by_name = [dict(zip(names, of[key][kind], strict=True)) for key in evidence.keys]
        frame[kind] = pd.Series(by_name, dtype=object)
    return frame.sort_values(["study", "patient"], ignore_index=True)


def _survival(evidence: Evidence, cases: list[Case], endpoint: str) -> pd.DataFrame:
    from evotrail.analytics.survival.comparison import hazard_ratio, median_months
    from evotrail.analytics.survival.risk import outcomes_of

    outcome = tally(evidence.pattern, evidence.carriers).outcome
    supports = {
        key: own == SUPPORTING
        for key, own, counted in zip(evidence.keys, outcome, evidence.carriers.counted, strict=True)
        if counted
    }
    cases = [c for c in cases if (c.study, c.patient) in supports and None not in c.values]
    if lacking := len(supports) - len(cases):
        log.info("Left out: %d carriers with no %s.", lacking, endpoint.upper())
    outcomes = outcomes_of(cases)[0]
    exposed = np.array([supports[case.study, case.patient] for case in cases], dtype=bool)
    ratio = hazard_ratio(exposed, outcomes)
    if np.isnan(ratio[0]):
        log.warning("There is no hazard ratio: the groups have too few events in the same study.")
    rows = []
    for label, chosen in (("supporting", exposed), ("other carriers", ~exposed)):
        own = outcomes.rows(chosen)
        row = {"group": label, "patients": len(own.event), "events": int(own.event.sum())}
        row["median_months"] = median_months(own.months, own.event)
        estimates = ratio[:3] if chosen is exposed else [np.nan] * 3
        rows.append(row | dict(zip(("hazard_ratio", "low", "high"), estimates, strict=True)))
    return pd.DataFrame(rows).assign(p=ratio.p, endpoint=endpoint)
