"""export, and a run's graph for other libraries."""

from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from evotrail.cypher.contents import read_study
from evotrail.cypher.runs import find_run
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.formats import export
from evotrail.loaders.writing import new_file
from evotrail.model.errors import InputError, require
from evotrail.workflows.methods import kind_of
from evotrail.workflows.runs import add_run_notes, read_table
from evotrail.workflows.session import Session


def export_study(session: Session, study: str, out: Path, replace: bool) -> pd.DataFrame:
    with new_file(out, replace) as draft:
        content = session.read(lambda tx: read_study(tx, study))
        export.write(draft, content)
    return pd.DataFrame([{"file": str(out), "patients": len(content.patients)}])


def export_run(session: Session, run: str, out: Path, replace: bool) -> pd.DataFrame:
    import networkx

    require(
        ".json" not in out.suffixes,
        "A run is exported as GraphML; `show RUN --output json` gives JSON.",
    )
    with new_file(out, replace) as draft:
        graph = to_networkx(session, run)
        networkx.write_graphml(graph, draft)
    return pd.DataFrame([{"file": str(out), "nodes": len(graph), "edges": len(graph.edges)}])


def to_networkx(session: Session, name: str) -> Any:
    import networkx

    def read(tx: Transaction) -> tuple[bool, pd.DataFrame, pd.DataFrame]:
        run = find_run(tx, name)
        add_run_notes(tx, run, session.notes)
        return run.stale, kind_of(run).nodes(tx, run), read_table(tx, run, "edges", session.notes)

    stale, nodes, edges = session.read(read)
    graph = networkx.DiGraph(run=name, stale=stale)
    if session.notes.texts:
        graph.graph["notes"] = " ".join(session.notes.texts)
    for row in nodes.to_dict("records"):
        graph.add_node(row.pop("alteration"), **_attributes(row))
    for row in edges.to_dict("records"):
        earlier, later = row.pop("from"), row.pop("to")
        if row.pop("from_germline", False):
            earlier = "GL (germline)"
        graph.add_edge(earlier, later, **_attributes(row))
    networkx.set_node_attributes(graph, {node: node for node in graph}, "name")
    return graph


def to_igraph(session: Session, run: str) -> Any:
    import igraph

    return igraph.Graph.from_networkx(to_networkx(session, run), vertex_attr_hashable="name")


def to_py2neo(session: Session) -> Any:
    try:
        import py2neo
    except ImportError as error:
        raise InputError('py2neo is optional. Install it with: pip install ".[py2neo]"') from error
    address = session.graph.address
    return py2neo.Graph(
        address.uri, name=address.database, auth=(address.username, address.password)
    )


def _attributes(row: Mapping[Hashable, Any]) -> dict[str, Any]:
    """GraphML holds no null and no list."""
    flat = {
        key: ", ".join(value) if isinstance(value, list) else value for key, value in row.items()
    }
    return {str(key): value for key, value in flat.items() if not pd.isna(value)}
