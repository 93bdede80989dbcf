"""How often REVOLVER's edges and subgroups, and the survival tests, find what is not there.

python -m validation.chance [SHARED_FOLDER]

With the folder, its scripts' nulls and the shuffled TRACERx are run too.
"""

import runpy
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from joblib import Parallel, delayed

from evotrail.analytics.simulate import multiregion
from evotrail.analytics.survival import risk
from evotrail.analytics.survival.risk_groups import classify_by_risk
from evotrail.analytics.survival.signatures import steps_of
from evotrail.analytics.survival.tables import by_group
from evotrail.model.clones import gather_clones
from evotrail.model.cohorts import Survivors
from evotrail.model.notes import Notes
from evotrail.model.study import Study
from evotrail.workflows.building import build
from validation import chance_cohorts, offline

COHORTS = 200
PERMUTATIONS = 199
Found = dict[str, float]
HAZARDS: dict[str, chance_cohorts.Hazard] = {
    "nothing": lambda _: 1,
    "the number of drivers": lambda drivers: 1.4 ** len(drivers),
    "one gene, twofold": lambda drivers: 2 if "G01" in drivers else 1,
    "a pair, threefold": lambda drivers: 3 if {"G00", "G01"} <= drivers else 1,
}


def revolver_finds(study: Study) -> Found:
    result = offline.revolver(study, permutations=PERMUTATIONS)
    supported = any(test.supported for test in result.tests.values())
    return {"edge": supported, "subgroups": bool(result.subgroups)}


def hidden_edges_supported(seed: int) -> tuple[int, int]:
    """On the paper's test: of the hidden tree's edges that 10 patients hold, and how many."""
    design = multiregion.Design(ambiguous=(0.1, 0.3, 0.5)[seed % 3])
    tumours = list(multiregion.tumours(design, multiregion.hidden_trees(design, seed), 50, seed))
    for tumour in tumours:
        gather_clones(tumour.patient, ("1",))
    study = Study([tumour.patient for tumour in tumours])
    build(study)
    tests = offline.revolver(study, permutations=PERMUTATIONS).tests
    held = Counter(edge for tumour in tumours for edge in tumour.edges)
    common = [edge for edge, patients in held.items() if patients >= 10]
    return sum(edge in tests and tests[edge].supported for edge in common), len(common)


def signatures_find(cohort: Survivors, unseen: Survivors) -> Found:
    """The steps are the commonest genes, and the edges from the first to the next three."""
    carriers = Counter(name for case in cohort.cases for name in case.drivers)
    genes = sorted(name for name, _ in carriers.most_common(8))
    steps = steps_of(genes, [(genes[0], later) for later in genes[1:4]])
    model = risk.learn(cohort, steps, "os", risk.Shuffles(999, 0), seek_more=True)
    # `classify` is tried on groups that follow burden and type, whatever the model found.
    groups = risk.measure_steps(unseen.cases, unseen.panels, steps).x.sum(axis=1).clip(0, 3) + 1
    by_steps = by_group(unseen, groups.astype(int), {}, "os")["p"][0]
    found = {"signature": model.p < 0.05, "groups by steps differ": by_steps < 0.05}
    validated = False
    if model.cuts:
        groups, rules = classify_by_risk(model, cohort, Notes(), unseen)
        validated = by_group(unseen, groups, rules, "os")["p"][0] < 0.05
    better = "Steps predict better" in model.pairs_message()
    return found | {"validated": validated, "better than genes": better}


def _own_regions(subtypes: bool, seed: int) -> Found:
    return revolver_finds(chance_cohorts.regions(seed, subtypes=subtypes))


def _own_survival(hazard: str, types: bool, seed: int) -> Found:
    seeds = (seed, seed + COHORTS)
    return signatures_find(
        *(chance_cohorts.survivors(n, HAZARDS[hazard], types=types) for n in seeds)
    )


def _written_by(script: Path, scenario: str, seed: int, patients: int) -> Study:
    with TemporaryDirectory() as folder:
        runpy.run_path(str(script))["write"](scenario, seed, patients, folder)
        return offline.built(Path(folder))


def _shared_regions(shared: Path, seed: int) -> Found:
    return revolver_finds(_written_by(shared / "nulls/regions.py", "null", seed, 100))


def _shared_survival(script: Path, scenario: str, adjust: list[str], seed: int) -> Found:
    studies = (_written_by(script, scenario, n, 300) for n in (seed, seed + COHORTS))
    return signatures_find(*(offline.survivors(study, adjust) for study in studies))


def _shuffled_tracerx(shared: Path, seed: int) -> Found:
    with TemporaryDirectory() as folder:
        table, out = shared / "data/tracerx100/alterations.tsv", Path(folder, "shuffled.tsv")
        runpy.run_path(str(shared / "nulls/shuffle_drivers.py"))["write"](table, seed, out)
        return revolver_finds(offline.built(out))


def main() -> None:
    trials: dict[str, Callable[[int], Found]] = {
        "drivers at random": partial(_own_regions, False),
        "two subtypes": partial(_own_regions, True),
        "survival follows the type": partial(_own_survival, "nothing", True),
    }
    trials |= {f"survival follows {name}": partial(_own_survival, name, False) for name in HAZARDS}
    if len(sys.argv) > 1:
        shared = Path(sys.argv[1])
        trials["regions.py null"] = partial(_shared_regions, shared)
        trials["TRACERx shuffled"] = partial(_shuffled_tracerx, shared)
        for script, scenario, adjust in [
            ("regions.py", "burden", []),
            ("survival.py", "burden", []),
            ("survival.py", "types", []),
            ("survival.py", "stage-tp53", ["stage"]),
        ]:
            path = shared / "nulls" / script
            trials[f"{script} {scenario}"] = partial(_shared_survival, path, scenario, adjust)

    with Parallel(-1) as parallel:
        for name, trial in trials.items():
            cohorts = 40 if "fold" in name or "subtypes" in name else COHORTS  # for power
            found = pd.DataFrame(parallel(map(delayed(trial), range(cohorts))))
            print(f"{name}, of {cohorts}: {found.sum().to_dict()}", flush=True)
        counts = pd.DataFrame(parallel(map(delayed(hidden_edges_supported), range(30)))).sum()
    print(f"hidden edges that 10 patients hold: {counts[0]} of {counts[1]} are supported")


if __name__ == "__main__":
    main()
