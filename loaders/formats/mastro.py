"""MASTRO's lines: for one patient, the relation of every pair of alterations."""

import re

from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.files import Files
from evotrail.loaders.formats.given_trees import patient_with_graph, patient_with_trees
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.text import numbered_lines
from evotrail.model import limits
from evotrail.model.errors import Faults
from evotrail.model.study import Patient, Study

_PAIR = re.compile(r"(.+?)-([>/?])-(.+)")

LINES = FileKind("mastro", text=r"\w-[>/?]-\w", outranks=("gene-panel",))


def read(files: Files, options: LoadOptions) -> Study:
    path = files.single(LINES)
    study, faults = Study([]), Faults()
    for number, (line, text) in enumerate(numbered_lines(path), 1):
        name = f"line-{number:05}"
        try:
            study.patients.append(_patient(name, text.split(), faults))
        except ValueError as error:
            faults.add(str(error), path, line, name)
        else:
            if study.patients[-1].source == "graph":
                study.note("patients read as order graphs, not trees", name)
    faults.refuse_if_any()
    study.note(
        "patients with no id",
        "they cannot be recognised in another study, so load no other layout of this cohort",
        len(study.patients),
    )
    call_drivers(study, options, input_calls_drivers=True)
    return study


def _patient(name: str, words: list[str], faults: Faults) -> Patient:
    pairs = [found.groups() for found in map(_PAIR.fullmatch, words) if found]
    if len(words) > 1 and len(pairs) < len(words):  # a lone word may be a patient's only driver
        raise ValueError("each word must look like A->-B, A-/-B or A-?-B")
    clones = {gene: {gene} for a, _, b in pairs for gene in (a, b)} or {words[0]: {words[0]}}
    if len(clones) > limits.ORDERED_DRIVERS:
        raise ValueError(f"it has more than the limit of {limits.ORDERED_DRIVERS:,} drivers")
    for a, relation, b in pairs:
        if relation == "?" and b not in clones[a]:
            joined = clones[a] | clones[b]
            clones |= dict.fromkeys(joined, joined)
    label = {gene: ";".join(sorted(clone)) for gene, clone in clones.items()}
    contents = {label[gene]: sorted(clone) for gene, clone in clones.items()}
    orders = {(label[a], label[b]) for a, relation, b in pairs if relation == ">"}
    apart = {(label[a], label[b]) for a, relation, b in pairs if relation == "/"}

    above: dict[str, set[str]] = {clone: set() for clone in contents}
    for earlier, later in orders:
        above[later].add(earlier)
    parents = {
        c: max(ancestors, key=lambda a: len(above[a]), default=None)
        for c, ancestors in above.items()
    }
    is_tree = all(p is None or above[c] - {p} == above[p] for c, p in parents.items())
    if is_tree and not any(a == b or a in above[b] or b in above[a] for a, b in apart):
        return patient_with_trees(name, contents, [(parents, 1.0)], faults, "", 0)
    return patient_with_graph(name, contents, orders)


FORMAT = Format(names=("mastro",), read=read, shown_by=(LINES,))
