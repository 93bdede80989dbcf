"""demo."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from evotrail.workflows.base import log
from evotrail.workflows.loading import Loading
from evotrail.workflows.reports import Reports
from evotrail.workflows.revolver import Revolver
from evotrail.workflows.simulation import Simulation

STUDIES = {"demo-simulated-a": 120, "demo-simulated-b": 80, "demo-simulated-c": 60}
RUN = "demo-simulated"


class Demo(Loading, Reports, Revolver, Simulation):
    def demo(self, *, out: str | Path = f"{RUN}.html") -> pd.DataFrame:
        """Simulates, loads and analyses three studies, and writes a report. Returns top edges."""
        for seed, (study, patients) in enumerate(STUDIES.items(), 1):
            with TemporaryDirectory() as folder:
                self.simulate(
                    folder,
                    patients=patients,
                    seed=seed,
                    truth_seed=0,
                    subtypes=2,
                    off_tree=0.1,
                    same_clone=0.2,
                    passengers=2,
                )
                self.load(Path(folder) / "alterations.tsv", study, cancer_type="simulated")
            log.info("Loaded %s: %d simulated patients.", study, patients)
        edges = self.revolver(STUDIES, name=RUN, jackknife=200, replace=True)
        log.info("Wrote %s; open it in any browser.", self.report(RUN, out=out)["file"][0])
        return edges.head(12)
