"""COMPASS's tree of point mutations and copy-number changes, as JSON or Graphviz."""

import re
from collections.abc import Iterator

import msgspec

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files, patient_named_by
from evotrail.loaders.formats.clusters import alteration_in
from evotrail.loaders.formats.given_trees import parents_of, set_trees
from evotrail.loaders.genes import alteration_name
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.text import read_text
from evotrail.model.alterations import Kind
from evotrail.model.errors import Faults
from evotrail.model.study import Patient, Study, Variant

_CHANGE = re.compile(r"(\+|-|gain |loss |cnloh |cnv\+1 |cnv-1 )([^\s:]+).*", re.IGNORECASE)
_KINDS = dict.fromkeys(("+", "gain", "cnv+1"), Kind.AMPLIFICATION)
_KINDS |= dict.fromkeys(("-", "loss", "cnv-1"), Kind.DELETION)

TREE = FileKind(
    "compass", text=r'\A\s*\{\s*"nodes"|\Adigraph[^$]*label=<', outranks=("scite", "mastro")
)


class _Node(msgspec.Struct):
    name: str
    parent: str
    SNV: list[str] = []
    CNV: list[str] = []
    CNA: list[str] = []
    CNLOH: list[str] = []


class _Tree(msgspec.Struct):
    nodes: list[_Node]


def read(files: Files, options: LoadOptions) -> Study:
    # JSON sorts after Graphviz and so wins: it has the non-coding variants too.
    paths = {path.with_suffix(""): path for path in files.all(TREE)}
    study, faults = Study([]), Faults()
    for path in paths.values():
        name = patient_named_by(path).removesuffix("_tree")
        try:
            text = read_text(path)
            nodes = (
                _graphviz(text)
                if path.suffix == ".gv"
                else msgspec.json.decode(text, type=_Tree).nodes
            )
            study.patients.append(_patient(name, nodes, study, options))
        except (ValueError, msgspec.DecodeError) as error:
            faults.add(str(error), path, patient=name)
    faults.refuse_if_any()
    call_drivers(study, options, input_calls_drivers=False)
    return study


def _patient(name: str, nodes: list[_Node], study: Study, options: LoadOptions) -> Patient:
    parents = parents_of((None if node.parent == "-" else node.parent, node.name) for node in nodes)
    if len(parents) != len(nodes) or not nodes:
        raise ValueError("each node must be listed once, with a parent that is listed")
    # The root stands for the normal cells, so what it holds is germline.
    normal = {node for node, parent in parents.items() if parent is None}
    patient = Patient(name, "tree")
    for variant in (variant for node in nodes for variant in _variants(node, options)):
        if variant.clone in normal:
            study.leave_out(
                "germline, as COMPASS puts it at the root", f"{name}: {variant.variant}"
            )
        else:
            patient.variants.append(variant)
    tumour = {
        n: None if parent in normal else parent for n, parent in parents.items() if n not in normal
    }
    if tumour:
        set_trees(patient, [(tumour, 1.0)])
    return patient


def _variants(node: _Node, options: LoadOptions) -> Iterator[Variant]:
    for text in node.SNV:
        gene, _, change = text.partition(" ")
        silent = re.search("intron|intergenic|synonymous|utr|silent|=", change, re.IGNORECASE)
        protein = change if change.startswith("p.") else ""
        yield Variant(
            alteration_in(gene, "", options),
            text,
            clone=node.name,
            effect=change if silent else "",
            protein=protein,
        )
    for text in [*node.CNV, *node.CNA, *(f"CNLOH {region}" for region in node.CNLOH)]:
        found = _CHANGE.fullmatch(text)
        if found is None:
            raise ValueError(f"the copy-number event {text!r} is not understood")
        kind = _KINDS.get(found[1].strip().lower())
        # A gene's copy-neutral LOH is of no kind of ours, so it keeps COMPASS's word.
        name = alteration_name(found[2], kind) if kind else f"{found[2]} CNLOH"
        yield Variant(name, text, clone=node.name)


def _graphviz(text: str) -> list[_Node]:
    parents = {child: f"Node {parent}" for parent, child in re.findall(r"(\d+) -> (\d+)", text)}
    nodes = []
    for number, label in re.findall(r"(?m)^(\d+)\[label=<(.*)>\];", text):
        events = [re.sub(r"</?B>|\s*\(chr\w+\)", "", event) for event in label.split("<br/>")]
        changes = [event for event in events if _CHANGE.fullmatch(event)]
        points = [event for event in events if event.strip() and event not in changes]
        nodes.append(_Node(f"Node {number}", parents.get(number, "-"), points, changes))
    return nodes


FORMAT = Format(names=("compass",), read=read, shown_by=(TREE,), outranks=("scite",))
