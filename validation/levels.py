"""Whether a large set looks early, and whether --by finds differences that are not there.

python -m validation.levels DATA_FOLDER
"""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evotrail.analytics.evidence.pattern_evidence import Evidence
from evotrail.analytics.evidence.sets import at_drawn_hits, at_earliest_hits
from evotrail.model.patterns import parse_pattern
from evotrail.model.relations import Relations
from evotrail.model.selection import Assayed, Related, SelectedPeople, Selection, StoredCarriers
from validation.common import throwaway_graph

LARGE = [f"L{number}" for number in range(20)]
SETS = {"large": frozenset(LARGE), "small": frozenset(["S"])}
LABELLINGS = 12


def trial(seed: int, lead: float, patients: int = 100) -> dict[str, Any]:
    """Each patient has 1 to 6 hits of the large set, which come `lead` earlier than the small's."""
    rng, cohort = np.random.default_rng(seed), []
    for number in range(patients):
        names = ["S", *map(str, rng.choice(LARGE, rng.integers(1, 7), replace=False))]
        times = rng.random(len(names)) - lead * (np.arange(len(names)) > 0)
        matrix = "".join("=" if a == b else ">" if a < b else "<" for a in times for b in times)
        cohort.append(Related("s", f"{seed}-{number}", names, Relations(names, matrix), False, []))
    pattern = parse_pattern("large > small")
    people = SelectedPeople(set(), Counter(), Counter())
    assayed = Assayed(Counter(s=patients), Counter(), Counter())
    setting = (Selection({"s": None}, []), people, assayed, {"s": "s"}, True)
    tested, counted = (
        StoredCarriers.among(view(cohort, SETS), pattern.names)
        for view in (at_drawn_hits, at_earliest_hits)
    )
    return Evidence(pattern, counted, *setting, Evidence(pattern, tested, *setting)).rows()[-1]


def differences_by_chance(data: Path) -> None:
    """Real patients, in three strata that are drawn at random."""
    with throwaway_graph() as db:
        db.load(data / "ascetic-msk-colorectal", "biopsies")
        db.load(data / "aml-morita-trees/treemhn", "trees")
        for study in ("biopsies", "trees"):
            query = "MATCH (p:Patient {study: $study}) RETURN p.id AS patient ORDER BY patient"
            people, rng = db.query(query, {"study": study}), np.random.default_rng(0)
            for n in range(LABELLINGS):
                people[f"lot_{n}"] = rng.choice(list("abc"), len(people), p=[0.6, 0.3, 0.1])
            db.load(study=study, clinical=people)
            found: dict[str, list[float]] = {"trajectories": [], "timeline": [], "interactions": []}
            for n in range(LABELLINGS):
                chosen: dict[str, Any] = {"studies": study, "by": f"lot_{n}"}
                mined = db.trajectories(**chosen, permutations=0, all=True)
                tables = [
                    mined[(mined["pattern"].str.count("[>=|]") == 1) & (mined["supporting"] > 4)],
                    db.timeline(**chosen, top=15, resamples=0).drop_duplicates("alteration"),
                    db.interactions(**chosen, top=15, all=True),
                ]
                for ps, table in zip(found.values(), tables, strict=True):
                    ps += table["p_heterogeneity"].dropna().tolist()
            for name, ps in found.items():
                print(f"{study}, {name}: p < 0.05 in {np.less(ps, 0.05).sum()} of {len(ps)}")


def main() -> None:
    for lead, cohorts in ((0, 1_000), (0.1, 200), (0.2, 200), (-0.2, 200)):
        rows = pd.DataFrame(trial(seed, lead) for seed in range(cohorts))
        called = f"{rows['supporting'].mean():.0f} : {rows['reverse'].mean():.0f}"
        print(
            f"lead {lead}: called {called}; {rows['status'].value_counts().to_dict()}", flush=True
        )
    differences_by_chance(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
