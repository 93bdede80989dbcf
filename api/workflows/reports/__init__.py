"""report and figure."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from evotrail.cypher.runs import find_run
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.writing import new_file
from evotrail.model.errors import require
from evotrail.workflows.base import Base, Names, log, names_in
from evotrail.workflows.filters import find_patient

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from evotrail.workflows.reports.subject import Subject


class Reports(Base):
    def report(
        self,
        run: str | None = None,
        *,
        study: str | None = None,
        all: bool = False,
        patients: Names = (),
        top: int | None = None,
        out: str | Path | None = None,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Writes one HTML file on a run, a study or `all` studies, with these `patients` in it."""
        from evotrail.report.page import is_report, render  # matplotlib is slow to import

        chosen = names_in(patients)
        require(bool(run) + bool(study) + all == 1, "Name one subject: a run, --study or --all.")
        require(not (all and chosen), "--patient goes with a run or --study.")
        require(
            top is None or (all and 1 <= top <= 5_000), "--top goes with --all, from 1 to 5,000."
        )
        name = "".join(
            c if c.isalnum() or c in "-_" else "-" for c in run or study or "all-studies"
        )
        path = Path(out or f"{name}.html").expanduser()
        with new_file(path, replace or is_report(path)) as draft:
            subject = self._read_subject(lambda tx: _subject(tx, run, study, chosen, top))
            draft.write_text(render(subject.page()), "utf-8")
        return pd.DataFrame([{"file": str(path), "bytes": path.stat().st_size}])

    def figure(
        self,
        kind: str,
        *,
        run: str | None = None,
        study: str | None = None,
        patient: str | None = None,
        group: int | None = None,
        pattern: str | None = None,
        out: str | Path | None = None,
        replace: bool = False,
    ) -> "Figure":
        """One of a report's figures, as a matplotlib Figure. `out` saves it as SVG, PDF or PNG."""
        from evotrail.report.theme import save

        require(not (run and study), "Name a run or a study, not both.")
        require(
            (kind == "patient") == bool(patient), "The figure `patient` and --patient go together."
        )
        require((kind == "group") == bool(group), "The figure `group` and --group go together.")
        require(
            (kind == "forest") == bool(pattern), "The figure `forest` and --pattern go together."
        )

        require(
            run or study or kind in ("patient", "map", "forest"),
            f"Name the --run or the --study whose figure {kind!r} you want.",
        )

        def read(tx: Transaction) -> "Subject":
            own = study or (find_patient(tx, patient)["study"] if patient and not run else None)
            return _subject(tx, run, own, names_in(patient or ()), top=40, pattern=pattern)

        figures: dict[str, Any] = self._read_subject(read).figures()
        wanted = f"group {group}" if group else kind
        require(
            wanted in figures,
            f"There is no figure {wanted!r} here; choose {', '.join(list(figures)[:20])}.",
        )
        drawn: Figure = figures[wanted]()
        if out:
            with new_file(Path(out).expanduser(), replace) as draft:
                save(drawn, draft)
        return drawn

    def _read_subject(self, read: Callable[[Transaction], "Subject"]) -> "Subject":
        subject = self._graph.read(read)
        if subject.warning:
            log.warning("%s", subject.warning)
        return subject


def _subject(
    tx: Transaction,
    run: str | None,
    study: str | None,
    patients: list[str],
    top: int | None,
    pattern: str | None = None,
) -> "Subject":
    from evotrail.workflows.reports.all_studies import AllStudies
    from evotrail.workflows.reports.ascetic import AsceticRun, RunInParts
    from evotrail.workflows.reports.revolver import RevolverRun
    from evotrail.workflows.reports.study import OneStudy

    if run:
        stored = find_run(tx, run)
        if stored["method"] == "revolver":
            return RevolverRun(tx, stored, patients)
        return (AsceticRun if stored["method"] == "ascetic" else RunInParts)(tx, stored, patients)
    return OneStudy(tx, study, patients) if study else AllStudies(tx, top, pattern)
