"""demo."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from evotrail.analytics.simulate.multiregion import Design
from evotrail.model.notes import log
from evotrail.model.settings import RevolverSettings
from evotrail.model.workers import Workers
from evotrail.workflows import loading, reports, simulation
from evotrail.workflows.filters import Filters
from evotrail.workflows.methods import method_named
from evotrail.workflows.methods.execute import RunRequest, execute
from evotrail.workflows.reports.figures import FigureRequest, draw_figure
from evotrail.workflows.session import Session

STUDIES = {"demo-simulated-a": 120, "demo-simulated-b": 80, "demo-simulated-c": 60}
RUN = "demo-simulated"
DESIGN = Design(subtypes=2, off_tree=0.1, same_clone=0.2, passengers=2)


def demo(session: Session, out: Path) -> pd.DataFrame:
    for seed, (study, patients) in enumerate(STUDIES.items(), 1):
        with TemporaryDirectory() as folder:
            files = simulation.multi_region(DESIGN, patients, seed, truth_seed=0)
            simulation.write_files(files, Path(folder), replace=False)
            table = Path(folder) / "alterations.tsv"
            loading.load(session, loading.LoadRequest(table, study, cancer_type="simulated"))
        log.info("Loaded %s: %d simulated patients.", study, patients)
    settings = RevolverSettings(jackknife=200)
    request = RunRequest(
        method_named("revolver"), settings, [*STUDIES], RUN, seed=0, workers=Workers(), replace=True
    )
    edges = execute(session, request)
    reports.write_report(Session(session.server), reports.ReportRequest(RUN), Filters.of(), out)
    timeline = out.with_name(f"{out.stem}-timeline.svg")
    chosen = Filters.of(STUDIES)
    if not timeline.exists():
        draw_figure(Session(session.server), FigureRequest("timeline"), chosen, timeline, False)
    log.info("Wrote %s and %s; open them in any browser.", out, timeline)
    return edges.head(12)
