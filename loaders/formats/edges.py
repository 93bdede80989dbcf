"""A table of edges: the user's own scored trees, or ASCETIC's order graphs."""

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files
from evotrail.loaders.formats import given_trees
from evotrail.loaders.formats.ascetic import BINARY_MATRIX, add_presence, read_matrix
from evotrail.loaders.formats.edge_tables import REQUIRED, read_edges
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.model.errors import Faults
from evotrail.model.study import Study

TABLE = FileKind("edges", columns=[REQUIRED], outranks=("read-counts",))


def read(files: Files, options: LoadOptions) -> Study:
    """Nodes are alterations. One graph that is no tree shows that the file holds order graphs."""
    path = files.single(TABLE)
    patients, has_trees = read_edges(path, labels=True)
    contents = {name: {n: n.split(";") for n in rows.nodes()} for name, rows in patients.items()}
    study, faults = Study([]), Faults()
    for name, rows in patients.items():
        try:
            trees = rows.scored()
        except ValueError as error:
            faults.add(str(error), path, rows.line, name)
            continue
        found = given_trees.patient_with_trees(name, contents[name], trees, faults, path, rows.line)
        study.patients.append(found)
    if (faults and not has_trees and options.format != "trees") or options.format == "order-graphs":
        study.note("patients read as order graphs, not trees", count=len(patients))
        study.patients = [
            given_trees.patient_with_graph(
                name,
                contents[name],
                ((a, b) for edges in rows.edges.values() for a, b in edges if a),
            )
            for name, rows in patients.items()
        ]
    else:
        faults.refuse_if_any()
    binary = files.optional(BINARY_MATRIX, "binary")
    measured = add_presence(study, read_matrix(binary), "tree") if binary else None
    call_drivers(study, options, input_calls_drivers=True, measured=measured)
    return study


FORMAT = Format(
    names=("trees", "order-graphs"),
    read=read,
    shown_by=(TABLE,),
    outranks=("ascetic",),
    is_last_resort=True,
)
