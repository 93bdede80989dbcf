"""TreeMHN's table of nodes, with mutations.csv and trees.csv beside it."""

from collections import Counter, defaultdict
from pathlib import Path

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files
from evotrail.loaders.formats.given_trees import Parents, patient_with_trees
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.table import read_table
from evotrail.loaders.values import count, fraction
from evotrail.model.errors import Faults, require
from evotrail.model.study import Study

_IDS = {"patient": ["Patient_ID"], "tree": ["Tree_ID"]}
REQUIRED = _IDS | {"node": ["Node_ID"], "mutation": ["Mutation_ID"], "parent": ["Parent_ID"]}
_GENE = {"gene": ["gene", "mutation"]}
_NAME = {"name": ["patient"]}

# Each node's parent and gene. A root has no gene.
Nodes = dict[int | None, tuple[int | None, str | None]]

TABLE = FileKind("treemhn", columns=[REQUIRED], outranks=("edges",))


def read(files: Files, options: LoadOptions) -> Study:
    path = _table_of_nodes(files)
    table = read_table(path, REQUIRED, _GENE | _NAME)
    faults = Faults()
    genes = _genes(files.beside(path, "mutations.csv", "mutations.tsv"))
    require(genes or "gene" in table, f"{path} numbers its genes; put mutations.csv beside it.")
    names, weights = _labels(files.beside(path, "trees.csv", "trees.tsv"), faults)

    patients: dict[str, dict[int, Nodes]] = defaultdict(lambda: defaultdict(dict))
    lines: dict[str, int] = {}
    for line, patient, *numbers, gene, name in table.rows(*REQUIRED, "gene", "name"):
        name = name or names.get(patient, patient)
        lines.setdefault(name, line)
        try:
            tree, node, mutation, parent = (count(text, "an id") for text in numbers)
            if tree is None or None in (node, parent) or node in patients[name][tree]:
                raise ValueError("each node needs one row, with its tree and its parent")
            if node != parent and not gene and not genes.get(str(mutation)):
                raise ValueError(f"Mutation_ID {mutation} has no gene")
            patients[name][tree][node] = (
                parent,
                None if node == parent else gene or genes[str(mutation)],
            )
        except ValueError as error:
            faults.add(str(error), path, line, name)
    faults.refuse_if_any()

    study = Study([])
    for name, nodes_by_tree in patients.items():
        try:
            trees = [
                (_by_gene(nodes_by_tree[tree]), weights.get((name, str(tree)), 1.0))
                for tree in sorted(nodes_by_tree)
            ]
        except ValueError as error:
            faults.add(str(error), path, lines[name], name)
            continue
        contents = {label: [label.partition(" #")[0]] for label in trees[0][0]}
        study.patients.append(patient_with_trees(name, contents, trees, faults, path, lines[name]))
    faults.refuse_if_any()
    call_drivers(study, options, input_calls_drivers=True)
    return study


def _table_of_nodes(files: Files) -> Path:
    """Beside FiTree's table of a cohort, TreeMHN's is the one with its list of genes."""
    tables = files.kinds.get(TABLE, [])
    listed = [path for path in tables if path.with_name("mutations.csv").exists()]
    if len(listed) != 1:
        return files.single(TABLE)
    files.used.update(listed)
    return listed[0]


def _by_gene(nodes: Nodes) -> Parents:
    """Node numbers mean nothing across a patient's trees, so clones are named by their genes."""
    seen: Counter[str] = Counter()
    labels: dict[int | None, str | None] = {0: None}  # FiTree's tables have no row for the root
    for node, (_, gene) in sorted(nodes.items()):
        if gene:
            seen[gene] += 1
        labels[node] = f"{gene} #{seen[gene]}" if gene and seen[gene] > 1 else gene
    if lost := {parent for parent, _ in nodes.values()} - labels.keys():
        raise ValueError(f"Parent_ID {lost.pop()} is no node of its tree")
    return {label: labels[nodes[node][0]] for node, label in labels.items() if label}


def _genes(path: Path | None) -> dict[str, str]:
    if path is None:
        return {}
    table = read_table(path, {"mutation": ["Mutation_ID"]} | _GENE)
    return dict(zip(table["mutation"], table["gene"], strict=True))


def _labels(
    path: Path | None, faults: Faults
) -> tuple[dict[str, str], dict[tuple[str, str], float]]:
    names, weights = {}, {}
    if path:
        table = read_table(path, _IDS, _NAME | {"weight": ["weight"]})
        for line, patient, tree, name, text in table.rows(*_IDS, "name", "weight"):
            names[patient] = name or patient
            try:
                weight = fraction(text, "weight")
                weights[names[patient], tree] = 1.0 if weight is None else weight
            except ValueError as error:
                faults.add(str(error), path, line, name)
    return names, weights


# Of one cohort in several tools' layouts, this keeps the most: ids and weights.
FORMAT = Format(names=("treemhn",), read=read, shown_by=(TABLE,), outranks=("recap", "mastro"))
