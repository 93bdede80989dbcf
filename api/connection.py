"""The public API: one class, whose documented methods call the workflows.

Each method imports its workflow when it is called, so that `--help` and workers start quickly.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from evotrail.arguments import (
    File,
    Names,
    TableInput,
    TableInputs,
    columns_in,
    items_in,
    names_in,
    path_of,
    paths_in,
    seed_of,
    texts_in,
    types_in,
)
from evotrail.gene_sets import GeneSets
from evotrail.model.choices import (
    CcfError,
    CohortDesign,
    Criterion,
    ParentRule,
    Poset,
    Resolution,
    choose,
    unit_named,
)
from evotrail.model.errors import require

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from evotrail.cypher.connection import Graph
    from evotrail.workflows.database import LocalDatabase
    from evotrail.workflows.filters import Filters
    from evotrail.workflows.session import Session

P = ParamSpec("P")
T = TypeVar("T")


class Connection:
    """What `evotrail.connect()` returns. Threads may share one, for as long as they like.

    A frame that a method returns lists its caveats in `frame.attrs["notes"]`.
    """

    def __init__(
        self,
        uri: str | None = None,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
        home: File | None = None,
    ) -> None:
        from evotrail.workflows.session import Server

        self._server = Server(uri, username, password, database, home)

    def close(self) -> None:
        """Closes the connection. The server keeps running, and a later call connects again."""
        self._server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(
        self, workflow: Callable[Concatenate[Session, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        from pandas import DataFrame

        from evotrail.workflows.session import Session

        session = Session(self._server)
        result = workflow(session, *args, **kwargs)
        if isinstance(result, DataFrame):
            result.attrs["notes"] = session.notes.texts
        return result

    def _ask(
        self,
        workflow: Callable[Concatenate[Session, Filters, P], DataFrame],
        filters: Filters,
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> DataFrame:
        """The result remembers its selection, for its workbook."""
        result = self._call(workflow, filters, *args, **kwargs)
        result.attrs["selection"] = filters._asdict()
        return result

    @property
    def sets(self) -> GeneSets:
        """Sets of genes: `sets()` lists them, and `sets.add()` and `sets.drop()` change yours."""
        return GeneSets(self._call)

    @property
    def _graph(self) -> Graph:
        return self._call(lambda session: session.graph)

    @property
    def db(self) -> LocalDatabase:
        """The local server: `start()`, `stop()`, `status()`, `check()`, `backup()`, `restore()`."""
        from evotrail.workflows.database import LocalDatabase

        return LocalDatabase(self._server)

    # Studies

    def load(
        self,
        path: TableInput | None = None,
        study: str = "",
        *,
        cancer_type: str | None = None,
        format: str | None = None,
        columns: Mapping[str, Names] | Names = (),
        clinical: TableInputs = (),
        endpoints: Names = (),
        drivers: TableInput | None = None,
        symbols: TableInput | None = None,
        panels: TableInputs = (),
        ccf: TableInput | None = None,
        trees: TableInput | None = None,
        segments: TableInputs = (),
        purity: TableInputs = (),
        skip_segments: bool = False,
        objects: Names = (),
        tree_score: str | None = None,
        max_trees: int | None = None,
        min_clone_size: int | None = None,
        pass_only: bool = False,
        keep_filtered: bool = False,
        keep_names: bool = False,
        replace: bool = False,
        append: bool = False,
        dry_run: bool = False,
    ) -> DataFrame:
        """Reads a study, builds its trees and stores it whole. Returns the summary.

        A pandas frame may stand for any table.

        Args:
            path: A file, a folder or an archive. Without it, `clinical`, `segments` and `purity`
                are added to the study.
            study: The id to store it under.
            cancer_type: Such as NSCLC. By default, what a cBioPortal study or an export says.
            format: The format, if it is not recognised.
            columns: Headings that are not recognised, as {"gene": "Symbol"} or "gene=Symbol".
            clinical: Clinical tables.
            endpoints: Survival columns that are not recognised, as "OS=time,status,days".
            drivers: A file of driver genes or variants, or "all". By default, the input's own
                calls, or else the built-in list.
            symbols: HGNC's table, to recognise more old gene symbols.
            panels: The assay: "exome", "genome", a file of genes, or "NAME=FILE".
            ccf: A table of a MAF's CCFs.
            trees: A table of your own scored trees.
            segments: Copy-number segments: tables, or folders with a file for each sample.
            purity: The samples' purities: tables, or such folders.
            skip_segments: Leave out the segments and purities that lie among the study's files.
            objects: What to read of an R file.
            tree_score: For CCFs and cells: "likelihood" (the default), or the paper's "pigeonhole".
            max_trees: Candidate trees kept for each patient; 100 by default.
            min_clone_size: Remove the clones with fewer variants; 1 by default.
            pass_only: Leave out the rows of a MAF that fail their FILTER.
            keep_filtered: Keep even those whose FILTER says germline or artefact.
            keep_names: Take alterations' names as written.
            replace: Overwrite a study, or clinical values, with other content.
            append: Add patients to the study.
            dry_run: Check the files, and store nothing.

        Example:
            db.load("calls.maf", "lung", cancer_type="LUAD", clinical="patients.tsv")
        """
        from evotrail.frames import frames_as_files
        from evotrail.workflows.loading import LoadRequest, load

        with frames_as_files() as files:
            request = LoadRequest(
                path=path_of(files.one(path, "data")),
                study=study,
                cancer_type=cancer_type,
                format=format,
                columns=columns_in(columns),
                clinical=paths_in(files.several(clinical, "clinical")),
                endpoints=names_in(endpoints),
                drivers=files.one(drivers, "drivers"),
                symbols=path_of(files.one(symbols, "symbols")),
                panels=texts_in(files.several(panels, "panel")),
                ccf=path_of(files.one(ccf, "CCF")),
                trees=path_of(files.one(trees, "trees")),
                segments=paths_in(files.several(segments, "segments")),
                purity=paths_in(files.several(purity, "purity")),
                skip_segments=skip_segments,
                objects=names_in(objects),
                tree_score=tree_score,
                max_trees=max_trees,
                min_clone_size=min_clone_size,
                pass_only=pass_only,
                keep_filtered=keep_filtered,
                keep_names=keep_names,
                replace=replace,
                append=append,
                dry_run=dry_run,
            )
            return self._call(load, request)

    def studies(self) -> DataFrame:
        """A row for each loaded study."""
        from evotrail.workflows.studies import list_studies

        return self._call(list_studies)

    def drop(self, *, study: str | None = None, run: str | None = None) -> None:
        """Removes a study or a run, without asking.

        Args:
            study: The study to remove. Its runs stay, marked stale.
            run: The run to remove.
        """
        from evotrail.workflows.studies import drop_run, drop_study

        require((study is None) != (run is None), "Name one thing to drop: --study or --run.")
        if study is not None:
            self._call(drop_study, study)
        elif run is not None:
            self._call(drop_run, run)

    def match(
        self,
        study: str,
        other: str | None = None,
        *,
        same: bool = False,
        different: bool = False,
        automatic: bool = False,
        patients: Names = (),
    ) -> DataFrame:
        """Lists a study's people who are in another study too, after any ruling.

        Args:
            study: The study.
            other: Only this other study. A ruling needs it.
            same: Rule that the two studies' equal ids are the same people.
            different: Rule that they are strangers.
            automatic: Take back such a ruling.
            patients: Rule on these ids only.
        """
        from evotrail.workflows.people import list_matches, overrule

        chosen, rulings = names_in(patients), same + different + automatic
        require(rulings <= 1, "Choose one of --same, --different and --automatic.")
        require(rulings or not chosen, "--patient goes with --same, --different or --automatic.")
        if rulings:
            return self._call(overrule, study, other, chosen, None if automatic else bool(same))
        return self._call(list_matches, study, other)

    def recode(
        self,
        column: Names,
        labels: Mapping[str, Names],
        *,
        into: str | None = None,
        studies: Names = (),
        replace: bool = False,
    ) -> DataFrame:
        """Gives a clinical column the same labels in every study, as a new column.

        Args:
            column: The column, or its several names, such as "sex,gender".
            labels: The old values of each new label. Any other value is copied as it is.
            into: The new column. By default, COLUMN_recoded.
            studies: Only these studies.
            replace: Overwrite other values in that column.

        Example:
            db.recode("sex,gender", {"female": ["F", "woman"], "male": ["M", "man"]})
        """
        from evotrail.model.selection import listed_in
        from evotrail.workflows.recoding import recode

        olds = {
            str(new): listed_in(old) if isinstance(old, str) else list(map(str, old))
            for new, old in labels.items()
        }
        return self._call(recode, items_in(column), olds, into, names_in(studies), replace)

    def fetch(self, name: str, *, folder: File = ".", replace: bool = False) -> DataFrame:
        """Downloads a public cohort. Returns its file and SHA-256.

        Args:
            name: tracerx100, breast-yates, colorectal-cross, or a cBioPortal study's id.
            folder: Where to put the file.
            replace: Overwrite that file.
        """
        from evotrail.workflows.studies import fetch

        return self._call(fetch, name, Path(folder).expanduser(), replace)

    def export(
        self, *, study: str | None = None, run: str | None = None, out: File, replace: bool = False
    ) -> DataFrame:
        """Writes a study that loads back equal, or a run's graph.

        Args:
            study: The study, to write as .json or .json.gz.
            run: The run, to write as GraphML.
            out: The file to write.
            replace: Overwrite that file.
        """
        from evotrail.workflows.exporting import export_run, export_study

        require((study is None) != (run is None), "Name one thing to export: --study or --run.")
        if study is not None:
            return self._call(export_study, study, Path(out).expanduser(), replace)
        return self._call(export_run, str(run), Path(out).expanduser(), replace)

    # Questions across studies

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
        adjust: Names = (),
        keep_hypermutated: bool = False,
        pool_types: bool = False,
    ) -> DataFrame:
        """One pattern's evidence: a row for each study, then the pooled row.

        Args:
            pattern: "A > B > C"; "A = B" for one clone; "A | B" for other branches. A name
                may be an allele, "KRAS G12C", or a set, "RTK-RAS pathway".
            studies: Only these studies.
            cancer_types: Only the patients of these types.
            where: Clinical conditions, such as "age > 60".
            by: The unit of replication: "study", "cancer-type" or a clinical column.
            patients: Return a row for each carrier instead.
            survival: Compare the survival of its supporters and of those with the reverse instead.
            endpoint: For `survival`.
            adjust: For `survival`: clinical columns to allow for too, such as "age,stage".
            keep_hypermutated: Also take the hypermutated tumours.
            pool_types: Pool unrelated cancers, which are otherwise kept apart.

        Example:
            db.trajectory("EGFR > TP53", cancer_types="LUAD", where="age > 60")
        """
        from evotrail.workflows import trajectory
        from evotrail.workflows.filters import Filters

        require(not (patients and survival), "Choose one of --patients and --survival.")
        require(survival or not adjust, "--adjust goes with --survival.")
        filters = Filters.of(studies, cancer_types, where, keep_hypermutated, by, pool_types)
        if survival:
            return self._ask(
                trajectory.compare_survival, filters, pattern, endpoint, items_in(adjust)
            )
        if patients:
            return self._ask(trajectory.list_carriers, filters, pattern)
        return self._ask(trajectory.weigh_pattern, filters, pattern)

    def trajectories(
        self,
        *,
        studies: Names = (),
        cancer_types: Names = (),
        where: Names = (),
        by: str = "study",
        permutations: int = 1_000,
        all: bool = False,
        arms: Names = (),
        alterations: Names = (),
        level: str = "gene",
        keep_hypermutated: bool = False,
        pool_types: bool = False,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> DataFrame:
        """The recurrent patterns that are significant family-wise, by p.

        Args:
            studies: Only these studies.
            cancer_types: Only the patients of these types.
            where: Clinical conditions, such as "age > 60".
            by: The unit of replication: "study", "cancer-type" or a clinical column.
            permutations: Shuffles for the adjusted p-values. With 0, all patterns are listed.
            all: Also list the patterns that are not significant.
            arms: Arm events from segments to take though they do not recur, such as "8q gain".
            alterations: Alleles and sets to take in place of their genes.
            level: Take each "gene", its recurrent "allele"s, or its "pathway".
            keep_hypermutated: Also take the hypermutated tumours.
            pool_types: Pool unrelated cancers, which are otherwise kept apart.
            seed: The same seed gives the same result.
            jobs: Worker processes. By default, all cores.
            scheduler: Send the work, with its patient data, to this Dask cluster.
        """
        from evotrail.model.workers import Workers
        from evotrail.workflows.filters import Filters
        from evotrail.workflows.mining import MiningOptions, mine

        filters = Filters.of(studies, cancer_types, where, keep_hypermutated, by, pool_types)
        named, at = items_in(names_in(arms, alterations)), choose(Resolution, level, "--level")
        workers = Workers(jobs, scheduler)
        options = MiningOptions(named, at, permutations, all, seed_of(seed), workers)
        return self._ask(mine, filters, options)

    def timeline(
        self,
        *,
        studies: Names = (),
        cancer_types: Names = (),
        where: Names = (),
        by: str | None = None,
        alterations: Names = (),
        level: str = "gene",
        top: int = 30,
        resamples: int = 1_000,
        keep_hypermutated: bool = False,
        pool_types: bool = False,
        seed: int = 0,
    ) -> DataFrame:
        """The recurrent alterations from early to late, each with a 95% interval.

        Args:
            studies: Only these studies.
            cancer_types: Only the patients of these types.
            where: Clinical conditions, such as "age > 60".
            by: A timeline for each "study", "cancer-type" or value of a clinical column.
            alterations: Take these too, however rare. They may be alleles or sets.
            level: Take each "gene", its recurrent "allele"s, or its "pathway".
            top: How many of the commonest alterations to take.
            resamples: Resamples of the patients, for the intervals.
            keep_hypermutated: Also take the hypermutated tumours.
            pool_types: Pool unrelated cancers, which are otherwise kept apart.
            seed: The same seed gives the same result.

        Example:
            db.timeline(cancer_types="LUAD")
        """
        from evotrail.workflows.filters import Filters
        from evotrail.workflows.timeline import TimelineOptions, find_timeline

        filters = Filters.of(studies, cancer_types, where, keep_hypermutated, by, pool_types)
        named, at = tuple(items_in(alterations)), choose(Resolution, level, "--level")
        options = TimelineOptions(named, top, resamples, seed_of(seed), at)
        return self._ask(find_timeline, filters, options)

    def interactions(
        self,
        *,
        studies: Names = (),
        cancer_types: Names = (),
        where: Names = (),
        by: str = "study",
        alterations: Names = (),
        top: int = 50,
        all: bool = False,
        keep_hypermutated: bool = False,
        seed: int = 0,
    ) -> DataFrame:
        """The pairs of alterations that exclude or accompany each other across patients.

        Args:
            studies: Only these studies.
            cancer_types: Only the patients of these types.
            where: Clinical conditions, such as "age > 60".
            by: The unit of replication: "study", "cancer-type" or a clinical column.
            alterations: Take these too, however rare.
            top: How many of the commonest alterations to take.
            all: Also list the pairs that are not significant.
            keep_hypermutated: Also take the hypermutated tumours.
            seed: The same seed gives the same result.

        Example:
            db.interactions(cancer_types="LUAD")
        """
        from evotrail.workflows.filters import Filters
        from evotrail.workflows.interactions import InteractionOptions, find_interactions

        filters = Filters.of(studies, cancer_types, where, keep_hypermutated, by)
        options = InteractionOptions(tuple(items_in(alterations)), top, all, seed_of(seed))
        return self._ask(find_interactions, filters, options)

    def gained(
        self,
        column: str,
        earlier: str,
        later: str,
        *,
        studies: Names = (),
        cancer_types: Names = (),
        where: Names = (),
        by: str | None = None,
        keep_hypermutated: bool = False,
        pool_types: bool = False,
    ) -> DataFrame:
        """The drivers that are new, or gone, between two kinds of each patient's samples.

        Args:
            column: A clinical column of samples.
            earlier: Its value in the earlier samples. Several may be joined by commas.
            later: Its value in the later samples.
            studies: Only these studies.
            cancer_types: Only the patients of these types.
            where: Clinical conditions, such as "age > 60".
            by: A list for each "study", "cancer-type" or value of a clinical column.
            keep_hypermutated: Also take the hypermutated tumours.
            pool_types: Pool unrelated cancers, which are otherwise kept apart.

        Example:
            db.gained("sample_type", "primary", "recurrent")
        """
        from evotrail.workflows.filters import Filters
        from evotrail.workflows.gained import find_gained

        filters = Filters.of(studies, cancer_types, where, keep_hypermutated, by, pool_types)
        return self._ask(find_gained, filters, column, str(earlier), str(later))

    def compare(
        self,
        first: str,
        second: str,
        *,
        studies: Names = (),
        cancer_types: Names = (),
        where: Names = (),
        keep_hypermutated: bool = False,
        pool_types: bool = False,
    ) -> DataFrame:
        """Two studies, cancer types or runs, edge by edge.

        Args:
            first: A study, a cancer type or a run. "study:", "type:" or "run:" says which.
            second: Another.
            studies: Only these studies.
            cancer_types: Only the patients of these types.
            where: Clinical conditions on the studies' patients.
            keep_hypermutated: Also take the hypermutated tumours.
            pool_types: Let one side pool unrelated cancers.
        """
        from evotrail.workflows.comparing import compare
        from evotrail.workflows.filters import Filters

        filters = Filters.of(studies, cancer_types, where, keep_hypermutated, None, pool_types)
        return self._call(compare, first, second, filters)

    def next(
        self,
        *alterations: Names,
        patient: str | None = None,
        studies: Names = (),
        cancer_types: Names = (),
        where: Names = (),
        by: str | None = None,
        keep_hypermutated: bool = False,
        pool_types: bool = False,
    ) -> DataFrame:
        """Ranks the drivers that are likely to come next. A research tool.

        Args:
            alterations: What a lineage has so far.
            patient: A stored patient instead, as ID or STUDY/ID. It is no evidence for itself.
            studies: Learn from these studies only.
            cancer_types: Learn from these types only. By default, the patient's own.
            where: Clinical conditions on whom to learn from.
            by: A list for each "study", "cancer-type" or value of a clinical column.
            keep_hypermutated: Also take the hypermutated tumours.
            pool_types: Pool unrelated cancers, which are otherwise kept apart.
        """
        from evotrail.workflows.filters import Filters
        from evotrail.workflows.forecasting import forecast

        filters = Filters.of(studies, cancer_types, where, keep_hypermutated, by, pool_types)
        ask = self._call if patient else self._ask  # a patient brings its own selection
        return ask(forecast, filters, names_in(*alterations), patient)

    # Methods and their runs

    def run(
        self,
        method: str,
        *studies: Names,
        name: str,
        cancer_types: Names = (),
        where: Names = (),
        settings: Mapping[str, Any] | None = None,
        by: str | None = None,
        pool_types: bool = False,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
        replace: bool = False,
    ) -> DataFrame:
        """Runs any method by its name, and stores the run. Returns its edges.

        Args:
            method: "revolver" or "ascetic".
            studies: The studies to analyse together.
            name: The name to store the run under.
            cancer_types: Only the patients of these types. With no studies, all are searched.
            where: Clinical conditions, such as "age > 60".
            settings: The method's settings, as `runs` lists them under `parameters`.
            by: Analyse each "study", "cancer-type" or value of a clinical column apart.
            pool_types: Pool the unrelated cancers of one study, which is otherwise refused.
            seed: The same seed gives the same result.
            jobs: Worker processes. By default, all cores.
            scheduler: Send the work, with its patient data, to this Dask cluster.
            replace: Overwrite another run of this name.

        Example:
            db.run("revolver", "lung", name="quick", settings={"jackknife": 0})
        """
        from evotrail.model.settings import settings_from
        from evotrail.model.workers import Workers
        from evotrail.workflows.methods import method_named
        from evotrail.workflows.methods.execute import RunRequest, execute

        chosen = method_named(method.lower())
        scope = {"cancer_types": types_in(cancer_types), "where": where}
        request = RunRequest(
            method=chosen,
            settings=settings_from(chosen.settings, settings or {}),
            studies=names_in(*studies),
            name=name,
            seed=seed_of(seed),
            workers=Workers(jobs, scheduler),
            replace=replace,
            scope={key: sorted(names_in(given)) for key, given in scope.items() if given},
            pool_types=bool(pool_types),
        )
        return self._call(execute, request, unit_named(by) if by else None)

    def revolver(
        self,
        *studies: Names,
        name: str,
        cancer_types: Names = (),
        where: Names = (),
        by: str | None = None,
        pool_types: bool = False,
        restarts: int = 10,
        jackknife: int | None = None,
        groups: int | None = None,
        min_group_size: int = 3,
        min_patients: int = 2,
        alpha: float = 1.0,
        permutations: int | None = None,
        published: bool = False,
        arms: Names = (),
        keep_hypermutated: bool = False,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
        replace: bool = False,
    ) -> DataFrame:
        """Fits REVOLVER, groups the patients and stores the run. Returns its edges.

        Args:
            studies: The studies to fit together.
            name: The name to store the run under.
            cancer_types: Only the patients of these types. With no studies, all are searched.
            where: Clinical conditions, such as "age > 60".
            by: Analyse each "study", "cancer-type" or value of a clinical column apart.
            pool_types: Pool the unrelated cancers of one study, which is otherwise refused.
            restarts: Random starts, besides the start from the best trees.
            jackknife: Resamples for stability. By default 1,000, where that takes under a minute.
            groups: A fixed number of groups, instead of the dynamic tree cut.
            min_group_size: For the dynamic tree cut.
            min_patients: How many patients make a driver recurrent.
            alpha: The weight of agreement with the cohort, against a tree's score.
            permutations: Shuffles for each edge's FDR. By default 999, or fewer in a large cohort.
            published: The 2018 code's method exactly: every patient, its transfer, and no tests.
            arms: Arm events from segments to take though they do not recur, such as "8q gain".
            keep_hypermutated: Also take the hypermutated tumours.
            seed: The same seed gives the same result.
            jobs: Worker processes. By default, all cores.
            scheduler: Send the work, with its patient data, to this Dask cluster.
            replace: Overwrite another run of this name.

        Example:
            edges = db.revolver("tracerx100", name="lung-run")
        """
        settings = {
            "restarts": restarts,
            "jackknife": jackknife,
            "groups": groups,
            "min_group_size": min_group_size,
            "min_patients": min_patients,
            "alpha": alpha,
            "permutations": permutations,
            "arms": sorted(set(items_in(arms))) or None,
            "published": bool(published),
            "keep_hypermutated": bool(keep_hypermutated),
        }
        return self.run(
            "revolver",
            *studies,
            name=name,
            cancer_types=cancer_types,
            where=where,
            by=by,
            pool_types=pool_types,
            settings=settings,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            replace=replace,
        )

    def ascetic(
        self,
        *studies: Names,
        name: str,
        cancer_types: Names = (),
        where: Names = (),
        from_run: str | None = None,
        by: str | None = None,
        pool_types: bool = False,
        genes: Names | None = None,
        published: bool = False,
        poset: str | None = None,
        criterion: str = "aic",
        resamples: int = 100,
        confidence: int = 100,
        keep_hypermutated: bool = False,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
        replace: bool = False,
    ) -> DataFrame:
        """Ranks the drivers, finds their network and stores the run. Returns its edges.

        Args:
            studies: The studies to analyse together.
            name: The name to store the run under.
            cancer_types: Only the patients of these types. With no studies, all are searched.
            where: Clinical conditions, such as "age > 60".
            from_run: Take this REVOLVER run's selected trees, instead of `studies`.
            by: Analyse each "study", "cancer-type" or value of a clinical column apart.
            pool_types: Pool the unrelated cancers of one study, which is otherwise refused.
            genes: The drivers to analyse, or "all". By default, the commonest.
            published: The paper's method exactly: a biopsy is ordered by its raw CCFs.
            poset: The rule for edges: "tested" is the default for single biopsies and reads, and
                "published" for trees.
            criterion: The network's score: "aic" or "bic".
            resamples: Resamples for the ranking.
            confidence: Rounds on 80% of the patients, for each edge's confidence.
            keep_hypermutated: Also take the hypermutated tumours.
            seed: The same seed gives the same result.
            jobs: Worker processes. By default, all cores.
            scheduler: Send the work, with its patient data, to this Dask cluster.
            replace: Overwrite another run of this name.

        Example:
            edges = db.ascetic("lgg", "gbm", name="glioma")
        """
        settings = {
            "from_run": from_run or None,
            "genes": sorted(set(items_in(genes))) or None,
            "poset": choose(Poset, poset, "--poset") if poset else None,
            "criterion": choose(Criterion, criterion, "--criterion"),
            "published": bool(published),
            "resamples": resamples,
            "confidence": confidence,
            "keep_hypermutated": bool(keep_hypermutated),
        }
        return self.run(
            "ascetic",
            *studies,
            name=name,
            cancer_types=cancer_types,
            where=where,
            settings=settings,
            by=by,
            pool_types=pool_types,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            replace=replace,
        )

    def signatures(
        self,
        run: str,
        *,
        endpoint: str = "OS",
        studies: Names = (),
        adjust: Names = (),
        baseline: bool = False,
        pairs: bool = False,
        permutations: int = 9_999,
        seed: int = 0,
    ) -> DataFrame:
        """Finds risk groups from an ASCETIC run's steps. They replace the run's earlier ones.

        Args:
            run: The run's name.
            endpoint: Such as OS or RFS.
            studies: Take these studies' survival. By default, that of the run's own.
            adjust: Clinical columns to allow for too, such as "age,stage".
            baseline: Fit single genes instead, to compare. Nothing is stored.
            pairs: Compare each edge's carriers with those of its first gene only. Nothing is
                stored.
            permutations: Shuffles for the p-value.
            seed: The same seed gives the same result.
        """
        from evotrail.workflows.signatures import find_signatures

        chosen, seed = names_in(studies), seed_of(seed)
        return self._call(
            find_signatures,
            run,
            endpoint,
            chosen,
            items_in(adjust),
            baseline,
            pairs,
            permutations,
            seed,
        )

    def classify(
        self,
        run: str,
        study: str,
        *,
        cancer_types: Names = (),
        where: Names = (),
        endpoint: str | None = None,
        adjust: Names = (),
        enrichment: str | None = None,
        patients: bool = False,
    ) -> DataFrame:
        """Places another study's patients in a run's groups, and compares the groups' survival.

        Args:
            run: A REVOLVER run, or an ASCETIC run that has signatures.
            study: The study whose patients to place.
            cancer_types: Only its patients of these types. By default, those of the run's.
            where: Clinical conditions, such as "age > 60".
            endpoint: By default the signatures' endpoint, or else OS, or else any.
            adjust: Clinical columns to allow for too, such as "age,stage".
            enrichment: Test each group for each label of this clinical column instead.
            patients: Return each patient's group instead.
        """
        from evotrail.workflows.classifying import classify
        from evotrail.workflows.filters import Filters

        asked = (endpoint, items_in(adjust), enrichment, patients)
        return self._call(classify, run, study, *asked, Filters.of((), cancer_types, where))

    def place(
        self,
        path: TableInput,
        run: str,
        *,
        cancer_type: str | None = None,
        format: str | None = None,
        columns: Mapping[str, Names] | Names = (),
        clinical: TableInputs = (),
        drivers: TableInput | None = None,
        panels: TableInputs = (),
    ) -> DataFrame:
        """Each new patient's group in a run, its nearest patients and its likely next drivers.

        It is a research tool, and stores nothing.

        Args:
            path: The patient's file, in any format that `load` reads.
            run: A REVOLVER run, or an ASCETIC run.
            cancer_type: The patient's type, to check against the run's.
            format: The format, if it is not recognised.
            columns: Headings that are not recognised, as {"gene": "Symbol"} or "gene=Symbol".
            clinical: Clinical tables, which say whose each sample is.
            drivers: A file of driver genes or variants, or "all".
            panels: The assay: "exome", "genome", a file of genes, or "NAME=FILE".

        Example:
            db.place("new-patient.maf", "lung-run")
        """
        from evotrail.frames import frames_as_files
        from evotrail.workflows.loading import LoadRequest
        from evotrail.workflows.placing import place

        with frames_as_files() as files:
            request = LoadRequest(
                path=path_of(files.one(path, "data")),
                study="",
                cancer_type=cancer_type,
                format=format,
                columns=columns_in(columns),
                clinical=paths_in(files.several(clinical, "clinical")),
                drivers=files.one(drivers, "drivers"),
                panels=texts_in(files.several(panels, "panel")),
            )
            return self._call(place, request, run)

    def runs(self) -> DataFrame:
        """A row for each stored run, with its provenance."""
        from evotrail.workflows.runs import list_runs

        return self._call(list_runs)

    def show(self, run: str, table: str = "edges") -> DataFrame:
        """One of a run's tables.

        Args:
            run: The run's name.
            table: Such as "edges", "patient-edges", "groups" or "ranking".
        """
        from evotrail.workflows.runs import show

        return self._call(show, run, table)

    def to_networkx(self, run: str) -> Any:
        """A run's edges as a `networkx.DiGraph`, with the columns of `show` as attributes.

        Args:
            run: The run's name.
        """
        from evotrail.workflows.exporting import to_networkx

        return self._call(to_networkx, run)

    def to_igraph(self, run: str) -> Any:
        """A run's edges as an `igraph.Graph`, with the columns of `show` as attributes.

        Args:
            run: The run's name.
        """
        from evotrail.workflows.exporting import to_igraph

        return self._call(to_igraph, run)

    # Reports

    def report(
        self,
        run: str | None = None,
        *,
        study: Names | None = (),
        all: bool = False,
        cancer_types: Names = (),
        where: Names = (),
        by: str | None = None,
        keep_hypermutated: bool = False,
        pool_types: bool = False,
        patients: Names = (),
        ids: bool = False,
        tracks: Names = (),
        top: int | None = None,
        out: File | None = None,
        replace: bool = False,
    ) -> DataFrame:
        """Writes one HTML file that opens offline. Returns its name and size.

        Args:
            run: Report on this run.
            study: Report on this study instead, or on the trajectories of several.
            all: Report on the trajectories of all the selected patients instead.
            cancer_types: Only the patients of these types.
            where: Clinical conditions, such as "age > 60".
            by: Divide the patients by "study", "cancer-type" or a clinical column.
            keep_hypermutated: Also take the hypermutated tumours.
            pool_types: Pool unrelated cancers, which are otherwise kept apart.
            patients: Draw these patients.
            ids: Name the patients in its lists and figures. Otherwise it holds no other id.
            tracks: Clinical columns to draw above a study's oncoprint.
            top: With `all`: how many trajectories to show.
            out: The file to write. By default, NAME.html.
            replace: Overwrite a file that is no earlier report.

        Example:
            db.report("lung-run", out="lung.html")
        """
        from evotrail.workflows.filters import Filters
        from evotrail.workflows.reports import ReportRequest, write_report

        filters = Filters.of(
            names_in(study), cancer_types, where, keep_hypermutated, by, pool_types
        )
        asked = ReportRequest(
            run, all, tuple(names_in(patients)), top, tuple(items_in(tracks)), bool(ids)
        )
        return self._call(write_report, asked, filters, path_of(out or None), replace)

    def figure(
        self,
        kind: str,
        *,
        run: str | None = None,
        study: Names = (),
        cancer_types: Names = (),
        where: Names = (),
        by: str | None = None,
        keep_hypermutated: bool = False,
        pool_types: bool = False,
        patient: str | None = None,
        group: int | None = None,
        pattern: str | None = None,
        alterations: Names = (),
        level: str = "gene",
        tracks: Names = (),
        out: File | None = None,
        replace: bool = False,
    ) -> Figure:
        """One of a report's figures, as a matplotlib Figure. Its caveats are in `figure.notes`.

        Args:
            kind: Such as "clusters", "network", "survival", "oncoprint", "timeline" or "forest".
            run: The run to draw.
            study: Without a run: only these studies.
            cancer_types: Only the patients of these types.
            where: Clinical conditions, such as "age > 60".
            by: Divide the patients by "study", "cancer-type" or a clinical column.
            keep_hypermutated: Also take the hypermutated tumours.
            pool_types: Pool unrelated cancers, which are otherwise kept apart.
            patient: For the figure "patient": ID or STUDY/ID.
            group: For the figure "group": its number.
            pattern: For the figure "forest": such as "EGFR > TP53".
            alterations: For "timeline": take these too. They may be alleles or sets.
            level: For "timeline": take each "gene", its recurrent "allele"s, or its "pathway".
            tracks: For "oncoprint": clinical columns to draw above it.
            out: Also save it to this .svg, .pdf or .png file.
            replace: Overwrite that file.

        Example:
            db.figure("forest", pattern="EGFR > TP53", out="forest.svg")
        """
        from evotrail.workflows.filters import Filters
        from evotrail.workflows.reports.figures import FigureRequest, draw_figure

        filters = Filters.of(study, cancer_types, where, keep_hypermutated, by, pool_types)
        named, at = tuple(items_in(alterations)), choose(Resolution, level, "--level")
        asked = FigureRequest(
            kind, run, patient, group, pattern, named, at, tuple(items_in(tracks))
        )
        return self._call(draw_figure, asked, filters, path_of(out or None), replace)

    def workbook(self, result: DataFrame, out: File, *, replace: bool = False) -> DataFrame:
        """Writes a result as an Excel supplement, with each study's counts and a key.

        Args:
            result: A frame that another method returned.
            out: The .xlsx file to write.
            replace: Overwrite that file.

        Example:
            db.workbook(db.trajectories(cancer_types="LUAD"), "supplement.xlsx")
        """
        from evotrail.workflows.supplement import write_supplement

        return self._call(write_supplement, result, Path(out).expanduser(), replace)

    # Cypher

    def query(
        self,
        cypher: str | None = None,
        params: Mapping[str, Any] | None = None,
        *,
        name: str | None = None,
        listing: bool = False,
        write: bool = False,
        timeout: float = 120,
        max_rows: int = 1_000_000,
    ) -> DataFrame:
        """Runs Cypher, read-only unless asked.

        Args:
            cypher: The query.
            params: The value of each $name in it.
            name: Run this named query instead.
            listing: List the named queries instead.
            write: Let the query change the graph.
            timeout: Its time limit in seconds; 0 for none.
            max_rows: Refuse a result with more rows.

        Example:
            db.query("MATCH (p:Patient {study: $study}) RETURN count(p)", {"study": "lung"})
        """
        from evotrail.workflows.querying import list_queries, query

        if listing:
            return self._call(list_queries)
        return self._call(query, cypher, name, params or {}, write, timeout, max_rows)

    def shell(self, *, write: bool = False, show: Callable[[DataFrame], None] = print) -> None:
        """A Cypher prompt. It reads standard input where that is no terminal.

        Args:
            write: Let queries change the graph.
            show: What prints each result.
        """
        from evotrail.workflows.querying import shell

        self._call(shell, write, show)

    def explore(
        self, *, port: int = 0, open: bool = True, show: Callable[[str], None] = print
    ) -> None:
        """Serves the explorer, a read-only web app, until you interrupt it.

        Args:
            port: On this machine's loopback address. By default, any free one.
            open: Also open it in your web browser.
            show: What prints its address, which holds a secret token.
        """
        from evotrail.explorer.serving import explore

        self._call(explore, port, open, show)

    def browse(self, *, open: bool = True) -> DataFrame:
        """Returns the address of Neo4j Browser on the local server, and how to sign in.

        Args:
            open: Also open it in your web browser.
        """
        from evotrail.workflows.querying import browse

        return self._call(browse, open)

    def to_py2neo(self) -> Any:
        """A connected `py2neo.Graph`. It can write, and has no guard against half a load."""
        from evotrail.workflows.exporting import to_py2neo

        return self._call(to_py2neo)

    # Simulated cohorts

    def simulate(
        self,
        folder: File,
        *,
        design: str = "multi-region",
        patients: int = 100,
        seed: int = 0,
        truth_seed: int | None = None,
        drivers: int | None = None,
        noise: float | None = None,
        subtypes: int = 1,
        max_samples: int = 3,
        off_tree: float = 0.0,
        same_clone: float = 0.0,
        passengers: int = 0,
        ambiguous: float | None = None,
        error: str = "gaussian",
        rule: str = "or",
        overlap: bool = False,
        dropout: float = 0.0,
        replace: bool = False,
    ) -> DataFrame:
        """Writes a simulated cohort and its known truth. Returns the files.

        Args:
            folder: Where to write them.
            design: "multi-region", "single-biopsy", "biopsies", "cells" or "copy-number".
            patients: How many patients.
            seed: The same seed gives the same cohort.
            truth_seed: Cohorts with the same one share a truth. By default, `seed`.
            drivers: How many drivers exist: by default 12 for multi-region, and else 10.
            noise: For multi-region, a CCF's standard deviation (0.05); else the error rate (0).
                For copy-number, that is the share of wrong segments, and the error of the purity.
            subtypes: For multi-region: how many hidden trees.
            max_samples: For multi-region: the most samples of one patient.
            off_tree: For multi-region: the share of drivers with a random parent.
            same_clone: For multi-region: the share of drivers in their parent's clone.
            passengers: For multi-region, in each clone; for copy-number, in each tumour (150).
            ambiguous: For multi-region: the share of patients whose CCFs fit several trees.
            error: For multi-region: "gaussian", "reads", "purity" or "misassigned".
            rule: For single-biopsy: a gene's parents combine by "and", "or" or "xor".
            overlap: For biopsies and cells: the trees share genes.
            dropout: For biopsies and cells: the share of calls that are missed.
            replace: Overwrite the files.
        """
        from evotrail.analytics.simulate.multiregion import Design
        from evotrail.workflows.simulation import Simulation, simulate

        kind = choose(CohortDesign, design, "--design")
        usual = Design() if kind is CohortDesign.MULTI_REGION else Design(drivers=10, noise=0)
        shape = Design(
            drivers=usual.drivers if drivers is None else drivers,
            subtypes=subtypes,
            max_samples=max_samples,
            noise=usual.noise if noise is None else noise,
            off_tree=off_tree,
            same_clone=same_clone,
            passengers=passengers,
            ambiguous=ambiguous,
            error=choose(CcfError, error, "--error"),
        )
        asked = Simulation(
            design=kind,
            shape=shape,
            patients=patients,
            seed=seed,
            truth_seed=seed if truth_seed is None else truth_seed,
            rule=choose(ParentRule, rule, "--rule"),
            overlap=overlap,
            dropout=dropout,
        )
        return self._call(simulate, asked, Path(folder).expanduser(), replace)

    def demo(self, *, out: File = "demo-simulated.html") -> DataFrame:
        """Simulates, loads and analyses three studies. Returns the commonest edges.

        Args:
            out: The report to write.
        """
        from evotrail.workflows.demo import demo

        return self._call(demo, Path(out).expanduser())
