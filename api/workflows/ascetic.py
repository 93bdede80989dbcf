"""ascetic."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from operator import index
from typing import TYPE_CHECKING, Any

import pandas as pd

from evotrail.cypher import cohorts, runs
from evotrail.cypher.studies import stored_studies, study_named
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.genes import Symbols
from evotrail.model.cohorts import Orders
from evotrail.model.errors import InputError, plural, require
from evotrail.model.names import require_name, suggestion
from evotrail.model.runs import Run
from evotrail.model.workers import Workers
from evotrail.workflows.base import Names, log, names_in
from evotrail.workflows.filters import units_of
from evotrail.workflows.runs import Runs, planned_run, require_seed

if TYPE_CHECKING:
    from evotrail.analytics.ascetic.model import AsceticSettings
    from evotrail.analytics.ascetic.whole import Result, Task


_Store = Callable[[Transaction], None]


@dataclass(frozen=True)
class _Request:
    studies: list[str]
    name: str
    from_run: str | None
    genes: list[str]
    poset: str | None
    settings: "AsceticSettings"
    seed: int
    workers: Workers
    replace: bool
    among: tuple[str, ...] = ()  # all the studies of a run in parts: a person counts in one

    def parameters(self) -> dict[str, Any]:
        asked = {"genes": self.genes or None, "poset": self.poset, "from_run": self.from_run}
        return asdict(self.settings) | asked | ({"among": self.among} if self.among else {})


class Ascetic(Runs):
    def ascetic(
        self,
        *studies: Names,
        name: str,
        from_run: str | None = None,
        by: str | None = None,
        genes: Names | None = None,
        poset: str | None = None,
        criterion: str = "aic",
        resamples: int = 100,
        confidence: int = 100,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Runs ASCETIC on the studies together, or `by` cancer-type or study. Returns the arcs."""
        from evotrail.analytics.ascetic.model import AsceticSettings  # igraph is slow to import

        chosen = names_in(*studies)
        require(not (chosen and from_run), "Name studies or --from-run, not both.")
        require(chosen or from_run or by, "Name at least one study, or --from-run.")
        require(by in (None, "cancer-type", "study"), "--by must be cancer-type or study.")
        require(not (by and from_run), "--by does not go with --from-run.")
        require(name != from_run, "--name must differ from --from-run.")
        require_name(name, "run name")
        require_seed(seed)
        workers = Workers(jobs, scheduler)
        listed = sorted(
            {part.strip() for text in names_in(genes or ()) for part in text.split(",")} - {""}
        )
        settings = AsceticSettings(
            poset or "published", criterion.lower(), index(resamples), index(confidence)
        )
        request = _Request(
            chosen, name, from_run, listed, poset, settings, index(seed), workers, replace
        )
        store = self._each(request, by) if by else self._together(request)
        if store:
            self._graph.write(store)
        else:
            log.info("Run %r is already stored, with the same inputs and settings.", name)
        return self.show(name)

    def _together(self, request: _Request) -> _Store | None:
        from evotrail.analytics.ascetic.whole import analyse

        run, task = self._read(request)
        return task and _storing(request, run, analyse(task, request.workers))

    def _read(self, request: _Request) -> "tuple[Run, Task | None]":
        """There is no task if the run is already stored."""
        from evotrail.analytics.ascetic.whole import Task

        def read(tx: Transaction) -> tuple[Run, Any]:
            chosen, parameters = request.studies, request.parameters()
            if request.from_run:
                source = runs.find_fresh_run(tx, request.from_run, "revolver")
                chosen = source["studies"]
                parameters["from_run_settings"] = [source["parameters"], source["seed"]]
            run = planned_run(tx, request.name, "ascetic", parameters, request.seed, chosen)
            if runs.is_stored(tx, run, request.replace):
                return run, None
            return run, (
                cohorts.read_orders(tx, chosen, request.from_run, request.among),
                cohorts.read_panels(tx, chosen),
            )

        run, content = self._graph.read(read)
        if content is None:
            return run, None
        patients, panels = content
        # Clonal ties shrink the published rule's evidence, so CCFs from a MAF get the tested one.
        derived = any(patient.source == "reads" for patient in patients)
        settings = replace(
            request.settings, poset=request.poset or ("tested" if derived else "published")
        )
        return run, Task(patients, panels, _genes(request.genes, patients), settings, run.seed)

    def _each(self, request: _Request, by: str) -> _Store | None:
        from evotrail.analytics.ascetic.whole import analyse
        from evotrail.analytics.parallel import run_parts

        def read(tx: Transaction) -> tuple[Run, bool, dict[str, list[str]]]:
            stored = stored_studies(tx)
            chosen = sorted(request.studies or stored)
            kinds = {study: study_named(stored, study)["cancer_type"] for study in chosen}
            parts = defaultdict(list)
            for study, label in units_of(kinds, by).items():
                require(
                    by == "study" or kinds[study],
                    f"Study {study!r} has no cancer type. Load it with --cancer-type.",
                )
                parts[label].append(study)
            require(parts, "No study is loaded.")
            parameters = request.parameters() | {"by": by, "parts": parts}
            run = planned_run(tx, request.name, "ascetic-by", parameters, request.seed, chosen)
            return run, runs.is_stored(tx, run, request.replace), parts

        run, is_stored, parts = self._graph.read(read)
        if is_stored:
            return None
        pending, links = [], []
        for label, own in sorted(parts.items()):
            name = f"{run.name}/{label}"
            try:
                part, task = self._read(
                    replace(request, studies=own, name=name, among=tuple(run.inputs))
                )
                pending += [(part, task)] if task else []
                links.append({"name": name, "label": label})
            except _NoGenes as reason:
                log.warning("%s is left out. %s", label, reason)
        require(links, "No part could be analysed, so nothing was stored.")
        results = run_parts(analyse, [task for _, task in pending], request.workers, "parts")
        stores = [
            _storing(request, part, result)
            for (part, _), result in zip(pending, results, strict=True)
        ]

        def store(tx: Transaction) -> None:
            if runs.begin_run(tx, run, request.replace):
                for store_part in stores:
                    store_part(tx)
                tx.run("runs/link_parts", run=run.name, parts=links)

        return store


def _storing(request: _Request, run: Run, result: "Result") -> _Store:
    facts = {
        "patients": len(result.fits),
        "poset": result.poset,
        "score": result.score,
        "conditional_on": request.from_run,
    }

    def store(tx: Transaction) -> None:
        if request.from_run:
            source = runs.find_fresh_run(tx, request.from_run, "revolver")
            require(
                [source["parameters"], source["seed"]] == run.parameters["from_run_settings"],
                f"Run {request.from_run!r} changed during the analysis, so nothing was stored.",
            )
        if runs.begin_run(tx, run, request.replace, **facts):
            runs.store_fits(tx, run.name, result.fits)
            runs.store_model(tx, run.name, result.ranking, result.arcs)

    log.info(
        "Run %r: %s, %s, the %s poset, score %.2f.",
        run.name,
        plural(len(result.fits), "patient"),
        plural(len(result.ranking), "gene"),
        result.poset,
        result.score,
    )
    if not any(fit.observed for fit in result.fits):
        log.warning("No patient orders two of these genes, so there is no ranking and no arc.")
    if not result.proven:
        log.warning(
            "Some genes' parents are not proven best (work limit); see `show %s ranking`.", run.name
        )
    if request.from_run and request.settings.confidence:
        log.info("Confidence is conditional on the trees that %r selected.", request.from_run)
    return store


class _NoGenes(InputError):
    """The patients lack the genes to analyse."""


def _genes(asked: list[str], patients: list[Orders]) -> list[str]:
    from evotrail.analytics.ascetic.model import default_genes

    if not patients:
        raise _NoGenes("All of its people are counted in another part.")
    altered = sorted({name for patient in patients for name in patient.drivers})
    genes = altered if asked == ["all"] else default_genes(patients)
    if asked and asked != ["all"]:
        genes = sorted({name if name in altered else Symbols().name(name) for name in asked})
        for name in sorted(set(genes).difference(altered)):
            raise _NoGenes(f"No patient has the driver {name}.{suggestion(name, altered)}")
    if not genes:
        raise _NoGenes(
            "No driver is common enough to analyse. Name some with --genes, or take all."
        )
    return genes
