"""The user's trees over the clones of a study."""

from pathlib import Path

from evotrail.loaders.formats import given_trees
from evotrail.loaders.formats.edge_tables import read_edges
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import AddsTo, Attachment
from evotrail.model.errors import Faults
from evotrail.model.study import Study


class TreeAttachment(Attachment):
    option = "--trees"
    adds_to = AddsTo.CLONES
    goes_with = "a study's files, not with an export or with clinical tables alone"

    @staticmethod
    def is_given(options: LoadOptions) -> bool:
        return options.trees is not None

    def attach(self, study: Study) -> None:
        if self.options.trees:
            _give_trees(study, self.options.trees)


def _give_trees(study: Study, path: Path) -> None:
    """Nodes are the study's clones. Patients that the table lacks get their trees built."""
    patients = {patient.id: patient for patient in study.patients}
    faults = Faults()
    given = read_edges(path, labels=False)[0]
    for name, rows in given.items():
        try:
            if name not in patients:
                raise ValueError("the study has no such patient")
            clones = {clone.id for clone in patients[name].clones}
            if unknown := rows.nodes() - clones:
                raise ValueError(f"the patient has no clone {min(unknown)}")
            for clone in sorted(clones - rows.nodes()):
                study.note(
                    "clones in no given tree, whose variants are unplaced", f"{name}: {clone}"
                )
            given_trees.set_trees(patients[name], rows.scored())
        except ValueError as error:
            faults.add(str(error), path, rows.line, name)
    faults.refuse_if_any()
    study.note("patients with the user's own trees", count=len(given))


ATTACHMENT = TreeAttachment
