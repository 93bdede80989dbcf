"""compare: two studies, cancer types or runs, edge by edge."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evotrail.analytics.evidence.cohort import order_counts
from evotrail.cypher import runs
from evotrail.cypher.selection import read_related
from evotrail.cypher.studies import stored_studies
from evotrail.cypher.transaction import Transaction
from evotrail.model.errors import InputError, plural, require
from evotrail.model.names import GERMLINE, Edge, suggestion
from evotrail.model.selection import Related
from evotrail.workflows.base import Base, Names, log, names_in
from evotrail.workflows.filters import Filters


class _Side(NamedTuple):
    studies: list[str]
    edges: Counter[Edge] | None = None  # of a run
    warning: str = ""


class Comparing(Base):
    def compare(self, first: str, second: str, *, where: Names = ()) -> pd.DataFrame:
        """Each is a study, a cancer type or a run; `study:`, `type:` or `run:` says which."""

        def read(tx: Transaction) -> Callable[[], pd.DataFrame]:
            a, b = sorted((_side(tx, first), _side(tx, second)), key=lambda own: own.edges is None)
            if a.edges is not None and b.edges is not None:
                require(not names_in(where), "--where does not apply to two runs.")
                for warning in filter(None, (a.warning, b.warning)):
                    log.warning("%s", warning)
                return partial(_two_runs, a.edges, b.edges)
            require(
                not a.warning,
                f"{a.warning} Run it again, so that its own patients can be left out.",
            )
            a, b = _apart(a, b)
            require(
                a.studies and b.studies,
                f"{first} and {second} are not independent: one holds all of the other's studies.",
            )
            if a.edges is not None:
                return partial(_run_and_study, a.edges, order_counts(_unseen(tx, a, b, where)))
            # Read together, so that a person on both sides counts on one, whichever is first.
            patients = read_related(tx, Filters(a.studies + b.studies, (), where).select(tx))
            sides = ([p for p in patients if p.study in side.studies] for side in (a, b))
            return partial(_two_studies, *map(order_counts, sides))

        return self._graph.read(read)()


def _apart(a: _Side, b: _Side) -> tuple[_Side, _Side]:
    """A study on both sides leaves the larger side, unless that is a run."""
    both = set(a.studies) & set(b.studies)
    giver = a if a.edges is None and len(a.studies) > len(b.studies) else b
    rest = giver._replace(studies=[study for study in giver.studies if study not in both])
    if both and rest.studies:
        log.warning("On both sides, so left out of the cancer type: %s.", ", ".join(sorted(both)))
    return (rest, b) if giver is a else (a, rest)


def _unseen(tx: Transaction, run: _Side, side: _Side, where: Names) -> list[Related]:
    found = tx.row("evidence/shared_with", studies=side.studies, others=run.studies)["people"]
    shared = set(map(tuple, found))
    patients = read_related(tx, Filters(side.studies, (), where).select(tx))
    unseen = [p for p in patients if (p.study, p.patient) not in shared]
    require(unseen, "The run used all of those patients, so they are no independent test of it.")
    if seen := len(patients) - len(unseen):
        log.info("Left out: %s whom the run used.", plural(seen, "patient"))
    return unseen


def _side(tx: Transaction, written: str) -> _Side:
    studies, stored = stored_studies(tx), runs.stored_runs(tx)
    names = [f"study:{name}" for name in studies] + [f"run:{name}" for name in stored]
    kinds = {own: (study["cancer_type"] or "").casefold() for own, study in studies.items()}
    types = sorted({f"type:{kind}" for kind in kinds.values() if kind})
    found = [name for name in names if written in (name, name.partition(":")[2])]
    found += [name for name in types if written.casefold() in (name, name.partition(":")[2])]
    names += types
    if not found:
        hint = suggestion(written, [name.partition(":")[2] for name in names])
        raise InputError(f"No study, cancer type or run is called {written!r}.{hint}")
    require(len(found) == 1, f"{written!r} could be {' or '.join(found)}; write one of those.")
    kind, _, name = found[0].partition(":")
    if kind != "run":
        return _Side([own for own in studies if name == (own if kind == "study" else kinds[own])])
    rows = tx.rows(runs.tables_of(stored[name]["method"])["edges"], run=name)
    return _Side(
        stored[name]["studies"],
        Counter({(r["from"], r["to"]): r["patients"] for r in rows if r["from"] != GERMLINE}),
        runs.stale_message(name) if stored[name]["stale"] else "",
    )


def _verdict(agreement: int) -> str:
    return "consistent" if agreement > 0 else "inconsistent" if agreement < 0 else "no evidence"


def _two_runs(a: Counter[Edge], b: Counter[Edge]) -> pd.DataFrame:
    def verdict(edge: Edge) -> str:
        if edge in a and edge in b:
            return "both"
        if edge[::-1] in (b if edge in a else a):
            return "reversed"
        return "first only" if edge in a else "second only"

    edges = sorted(a.keys() | b.keys(), key=lambda edge: (-a[edge] - b[edge], edge))
    rows = [(*edge, a[edge], b[edge], verdict(edge)) for edge in edges]
    return pd.DataFrame(
        rows, columns=["from", "to", "patients_first", "patients_second", "verdict"]
    )


def _run_and_study(arcs: Counter[Edge], orders: Counter[Edge]) -> pd.DataFrame:
    from evotrail.analytics.evidence.direction import has_direction, sign_test

    rows = [(*arc, count, orders[arc], orders[arc[::-1]]) for arc, count in arcs.items()]
    frame = pd.DataFrame(rows, columns=["from", "to", "patients", "supporting", "reverse"])
    forward, backward = (frame[name].to_numpy(int) for name in ("supporting", "reverse"))
    p = np.where(forward + backward > 0, sign_test(forward, backward), np.nan)
    return frame.assign(
        p_direction=p,
        verdict=list(map(_verdict, forward - backward)),
        significant=has_direction(forward, backward),
    )


def _two_studies(a: Counter[Edge], b: Counter[Edge]) -> pd.DataFrame:
    from scipy.stats import false_discovery_control, fisher_exact

    from evotrail.analytics.evidence.direction import has_direction

    both = a + b
    rows: list[tuple[Any, ...]] = []
    for edge in both:
        back = (edge[1], edge[0])
        if (both[edge], back) > (both[back], edge):  # each pair once, the commoner way round
            table = [[a[edge], a[back]], [b[edge], b[back]]]
            p = fisher_exact(table).pvalue if all(map(any, table)) else np.nan
            rows.append(
                (
                    *edge,
                    *table[0],
                    *table[1],
                    p,
                    _verdict((a[edge] - a[back]) * (b[edge] - b[back])),
                )
            )
    rows.sort(key=lambda row: (np.isnan(row[6]), -sum(row[2:6]), row[:2]))
    counts = ["supporting_first", "reverse_first", "supporting_second", "reverse_second"]
    frame = pd.DataFrame(rows, columns=["from", "to", *counts, "p_difference", "verdict"])
    tested = frame["p_difference"].dropna().astype(float)
    frame.insert(7, "fdr", pd.Series(false_discovery_control(tested), tested.index))
    sides = frame[counts].to_numpy(int).T
    return frame.assign(significant=has_direction(*sides[:2]) & has_direction(*sides[2:]))
