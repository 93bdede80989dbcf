"""export, and a run's graph for other libraries."""

from pathlib import Path
from typing import Any

import pandas as pd

from evotrail.cypher.contents import read_study
from evotrail.cypher.runs import find_run
from evotrail.loaders.formats import export
from evotrail.loaders.writing import new_file
from evotrail.model.errors import InputError, require
from evotrail.workflows.runs import Runs


class Exporting(Runs):
    def export(
        self,
        *,
        study: str | None = None,
        run: str | None = None,
        out: str | Path,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Writes a study as JSON (.json or .json.gz) that loads back equal, or a run as GraphML."""
        require((study is None) != (run is None), "Name one thing to export: --study or --run.")
        require(
            run is None or ".json" not in Path(out).suffixes,
            "A run is exported as GraphML; `show RUN --output json` gives JSON.",
        )
        with new_file(Path(out).expanduser(), replace) as draft:
            if study is not None:
                content = self._graph.read(lambda tx: read_study(tx, study))
                export.write(draft, content)
                size = {"patients": len(content.patients)}
            else:
                import networkx

                graph = self.to_networkx(str(run))
                networkx.write_graphml(graph, draft)
                size = {"nodes": len(graph), "edges": len(graph.edges)}
        return pd.DataFrame([{"file": str(out), **size}])

    def to_networkx(self, run: str) -> Any:
        """A run's edges as a `networkx.DiGraph`, with the columns of `show` as attributes."""
        import networkx

        stored = self._graph.read(lambda tx: find_run(tx, run))
        graph = networkx.DiGraph(run=run, stale=stored["stale"])
        if stored["method"] == "ascetic":
            for row in self.show(run, "ranking").to_dict("records"):
                graph.add_node(row.pop("alteration"), **_attributes(row))
        for row in self.show(run).to_dict("records"):
            earlier = "GL (germline)" if row.pop("from_germline", False) else row["from"]
            graph.add_edge(
                earlier,
                row["to"],
                **_attributes({k: v for k, v in row.items() if k not in ("from", "to")}),
            )
        networkx.set_node_attributes(graph, {node: node for node in graph}, "name")
        return graph

    def to_igraph(self, run: str) -> Any:
        """The same, as an `igraph.Graph`."""
        import igraph

        return igraph.Graph.from_networkx(self.to_networkx(run), vertex_attr_hashable="name")

    def to_py2neo(self) -> Any:
        """A connected `py2neo.Graph`. It can write, and has no guard against half a load."""
        try:
            import py2neo
        except ImportError as error:
            raise InputError(
                'py2neo is optional. Install it with: pip install ".[py2neo]"'
            ) from error
        address = self._graph.address
        return py2neo.Graph(
            address.uri, name=address.database, auth=(address.username, address.password)
        )


def _attributes(row: dict[Any, Any]) -> dict[str, Any]:
    """GraphML holds no null and no list."""
    flat = {
        key: ", ".join(value) if isinstance(value, list) else value for key, value in row.items()
    }
    return {key: value for key, value in flat.items() if not pd.isna(value)}
