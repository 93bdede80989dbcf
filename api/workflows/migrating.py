"""Brings a graph that an older evotrail wrote to the present format."""

from contextlib import closing
from datetime import datetime
from functools import partial

from tqdm.auto import tqdm

from evotrail.cypher import migrating
from evotrail.cypher.connection import Graph
from evotrail.cypher.failures import is_refusal_to_write
from evotrail.cypher.lookup import holds_anything
from evotrail.cypher.runs import stored_runs
from evotrail.cypher.studies import stored_studies
from evotrail.loaders.writing import new_file
from evotrail.model.address import Address
from evotrail.model.errors import EvotrailError, ServerError
from evotrail.model.notes import Notes, log
from evotrail.model.schema import FORMAT
from evotrail.server.local import LocalServer
from evotrail.workflows.building import build


def migrate(server: Address | LocalServer, notes: Notes) -> None:
    try:
        _prepare(server, notes)
        with closing(_graph_of(server)) as graph:
            _migrate(graph, notes)
    except EvotrailError as error:
        if not is_refusal_to_write(error.__cause__):
            raise
        raise ServerError(
            f"This graph must be migrated to format {FORMAT}, and it is read-only here. Run any "
            "command once with an account that can write."
        ) from error


def _graph_of(server: Address | LocalServer) -> Graph:
    address = server if isinstance(server, Address) else server.start().address
    return Graph(address, for_migration=True)


def _prepare(server: Address | LocalServer, notes: Notes) -> None:
    """Says what is about to happen, and backs the local server up."""
    with closing(_graph_of(server)) as graph:
        is_used = graph.read(holds_anything)  # and waits for an older program's write to end
        state = graph.state()
    if state is None or state.format == FORMAT:
        log.info("Going on with the migration of this graph.")
        return
    plan = f"Migrating this graph from format {state.format} to {FORMAT}, which an older evotrail"
    if isinstance(server, Address):
        notes.warn(
            f"{plan} cannot open. evotrail makes no backup of a server that is not its own. If the "
            "migration is cut short, the next command goes on with it."
        )
    elif is_used:
        name = f"format-{state.format}-{datetime.now():%Y%m%d-%H%M%S}.dump"
        backup = server.folder.parent / "backups" / name
        notes.warn(f"{plan} cannot open. It is first backed up to {backup}.")
        with new_file(backup) as draft:
            server.backup(draft)


def _migrate(graph: Graph, notes: Notes) -> None:
    graph.create_schema()
    for study, old, new in graph.write(migrating.begin):
        notes.warn(f"In {study!r}, the clinical column {old} is now {new}.")
    studies = graph.read(stored_studies)
    patients = sum(study.patients for study in studies.values())
    with tqdm(total=patients, desc="migration", leave=False, disable=None, delay=0.5) as progress:
        for study in studies:
            next_batch = partial(migrating.migrate_batch, study=study, build=build)
            while migrated := graph.write(next_batch):
                progress.update(migrated)
    if changed := graph.write(migrating.finish):
        notes.warn(f"The orders of these studies were built again: {', '.join(changed)}.")
    if stale := [name for name, run in graph.read(stored_runs).items() if run.stale]:
        notes.warn(f"These runs keep their results, and are stale: {', '.join(stale)}.")
