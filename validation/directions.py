"""The test of direction on simulated studies: error rates with no true order, and power.

python -m validation.directions [SETS] [NULLS_FOLDER]

The folder holds further simulators, biopsies.py and ccfs.py, each with a `write` like ours.
"""

import runpy
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.special import expit

from evotrail.analytics.evidence.cohort import Cohort
from evotrail.analytics.evidence.direction import Direction
from evotrail.analytics.evidence.statuses import pooled_status
from validation import offline, simulated_reads

BIOPSY_NULLS = ["clean", "loh", "gain", "gain10", "few", "gain-few", "wgd-few", "germline-few"]
BIOPSY_NULLS += ["wgd", "coin", "coin-loh", "ch", "germline", "gain-stated", "coin-loh-stated"]
CCF_NULLS = ["matrix-0.8", "matrix-0.95", "matrix-1.0", "maf-0.8", "maf-0.95", "counts"]
SPREAD_DESIGNS = [(10, 30), (30, 10), (3, 100)]  # studies, ordered patients


class Setting(NamedTuple):
    script: Path | None  # None: simulated_reads
    scenario: str
    patients: int = 100
    depth: int | None = None

    def pattern(self) -> str:
        if self.scenario in ("true-S-K", "TP53-first"):
            return "TP53 > KRAS"
        other = "ATM" if "germline" in self.scenario else "DNMT3A" if self.scenario == "ch" else ""
        return f"KRAS > {other or 'TP53'}"


@cache
def _writer(script: Path | None) -> Callable[..., None]:
    return runpy.run_path(str(script))["write"] if script else simulated_reads.write


def one_set(setting: Setting, number: int) -> dict[str, float]:
    """Three studies. For a null, a claim counts whichever way round it points."""
    patients = []
    for study in range(3):
        with TemporaryDirectory() as folder:
            more = [setting.depth] if setting.depth else []
            write = _writer(setting.script)
            write(setting.scenario, 3 * number + study, setting.patients, Path(folder), *more)
            patients += offline.load(Path(folder), f"s{study}")
    cohort = Cohort.by_study(patients)
    *studies, pooled = offline.trajectory(cohort, setting.pattern())
    reverse = offline.trajectory(cohort, setting.pattern().replace(">", "<"))[-1]
    p, carrying = pooled["p_direction"] or 1, max(1, pooled["carrying"])
    return {
        "replicated": pooled["status"] == "replicated",
        "reverse replicated": reverse["status"] == "replicated",
        "study p < 0.05": np.mean([(row["p_direction"] or 1) < 0.05 for row in studies]),
        "pooled p < 0.05": p < 0.05,
        "pooled p < 0.005, for": p < 0.005 and pooled["share"] > 0.5,
        "called for": pooled["supporting"] / carrying,
        "called against": pooled["reverse"] / carrying,
    }


def rates(setting: Setting, sets: int, jobs: int = 1) -> pd.Series:
    found = Parallel(jobs)(delayed(one_set)(setting, number) for number in range(sets))
    return pd.DataFrame(found).mean()


def certain(forward: np.ndarray, backward: np.ndarray) -> Direction:
    """Studies of surely ordered patients."""
    counts, worth = np.column_stack([forward, backward, 0 * forward]) * 1.0, forward + backward
    z = (forward - backward) / np.sqrt(worth)
    return Direction(counts, z, worth * 1.0, np.ones(len(z), bool), 0 * z)


def status_rates(studies: int, patients: int, spread: float, sets: int) -> pd.Series:
    """Surely ordered patients, in studies whose true log odds scatter about 0."""
    rng, found = np.random.default_rng([studies, patients]), []
    for _ in range(sets):
        forward = rng.binomial(patients, expit(rng.normal(0, spread, studies)))
        found.append(str(pooled_status(certain(forward, patients - forward))))
    return pd.Series(found).value_counts(normalize=True)


def settings(folder: Path | None) -> list[Setting]:
    nulls = [Setting(None, scenario) for scenario in simulated_reads.NULLS]
    nulls += [Setting(None, scenario, 1_000) for scenario in ("coin", "noisy")]
    orders = [(None, "KRAS-first"), (None, "TP53-first")]
    if folder:
        nulls += [Setting(folder / "biopsies.py", scenario) for scenario in BIOPSY_NULLS]
        nulls += [Setting(folder / "ccfs.py", scenario) for scenario in CCF_NULLS]
        orders += [(folder / "biopsies.py", scenario) for scenario in ("true-K-S", "true-S-K")]
    return nulls + [Setting(*order, 40, depth) for depth in (600, 80) for order in orders]


def main() -> None:
    sets = int(sys.argv[1]) if len(sys.argv) > 1 else 40
    rows = {}
    for setting in settings(Path(sys.argv[2]) if len(sys.argv) > 2 else None):
        source = setting.script.name if setting.script else "ours"
        count = sets if setting.patients <= 100 else sets // 4
        label = (source, setting.scenario, setting.patients, setting.depth or "")
        rows[label] = rates(setting, count, jobs=-1)
    print(pd.DataFrame(rows).T.round(3).to_string())
    spreads = {
        (f"{studies} × {patients}", spread): status_rates(studies, patients, spread, 2_000)
        for studies, patients in SPREAD_DESIGNS
        for spread in (0, 0.5)
    }
    print(pd.DataFrame(spreads).T.fillna(0).round(3).to_string())


if __name__ == "__main__":
    main()
