"""SCITE's mutation trees, as Graphviz or as Newick with the gene names beside it."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.effects import protein_in
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files, patient_named_by
from evotrail.loaders.formats.clusters import alteration_in
from evotrail.loaders.formats.given_trees import Parents, parents_of, set_trees
from evotrail.loaders.formats.newick_trees import read_newick
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.text import numbered_lines, read_text
from evotrail.model.errors import Faults
from evotrail.model.study import Patient, Study, Variant

_OPTIMUM = re.compile(r"_(ml|map)\d+$")  # SCITE numbers the trees that tie

GRAPHVIZ = FileKind("scite", text=r"\A\s*digraph", outranks=("mastro",))
NEWICK = FileKind("newick", text=r"\A\s*\(", outranks=("mastro",))


def read(files: Files, options: LoadOptions) -> Study:
    # Where both exist, Newick is the safer: Graphviz merges two hits that share a name.
    paths = {path.with_suffix(""): path for path in files.all(GRAPHVIZ)}
    for path in files.all(NEWICK):
        if _names_file(path, files) or path.with_suffix("") not in paths:
            paths[path.with_suffix("")] = path
    by_patient = defaultdict(list)
    for path in sorted(paths.values()):
        by_patient[_OPTIMUM.sub("", patient_named_by(path))].append(path)

    study, faults = Study([]), Faults()
    for name, tree_files in by_patient.items():
        try:
            trees = [_graphviz(p) if p.suffix == ".gv" else _numbered(p, files) for p in tree_files]
            labels = {node: node.partition(" #")[0] for node in trees[0]}
            variants = [
                Variant(alteration_in(label, name, options), label, clone=node)
                for node, label in labels.items()
            ]
            for variant in variants:
                variant.protein = protein_in(variant.variant, variant.alteration)
            study.patients.append(Patient(name, "tree", variants=variants))
            set_trees(study.patients[-1], [(tree, 1.0) for tree in trees])
        except ValueError as error:
            faults.add(str(error), tree_files[0], patient=name)
    faults.refuse_if_any()
    call_drivers(study, options, input_calls_drivers=False)
    return study


def _graphviz(path: Path) -> Parents:
    # Cells, if attached, follow a second line of node styles.
    mutations = "".join(re.split(r"(?m)^\s*node \[", read_text(path))[:2])
    edges = re.findall(r'"?([^\s";]+)"?\s*->\s*"?([^\s";]+)', mutations)
    if not edges:
        raise ValueError("it holds no edge")
    names = _distinct(dict(re.findall(r'(\w+)\s*\[label="([^"]+)"', mutations)))
    parents = parents_of([(names.get(a, a), names.get(b, b)) for a, b in edges])
    roots = {node for node, parent in parents.items() if parent is None}
    return {
        n: None if parent in roots else parent for n, parent in parents.items() if n not in roots
    }


def _distinct(names: dict[str, str]) -> dict[str, str]:
    """By node. Two hits may share a name."""
    uses = Counter(names.values())
    return {node: f"{name} #{node}" if uses[name] > 1 else name for node, name in names.items()}


def _names_file(path: Path, files: Files) -> Path | None:
    return files.beside(path, f"{_OPTIMUM.sub('', path.stem)}.geneNames")


def _numbered(path: Path, files: Files) -> Parents:
    listing = _names_file(path, files)
    if listing is None:
        raise ValueError("its nodes are numbers, and no .geneNames file is beside it")
    names = [name for _, name in numbered_lines(listing)]
    labels = _distinct({str(number): name for number, name in enumerate(names, 1)})
    parents = read_newick(path)
    if parents.keys() != labels.keys():
        raise ValueError(
            f"its nodes are not the numbers of the {len(names)} names in {listing.name}"
        )
    return {labels[node]: labels[parent] if parent else None for node, parent in parents.items()}


FORMAT = Format(names=("scite",), read=read, shown_by=(GRAPHVIZ, NEWICK), outranks=("cell-matrix",))
