"""Which genes were assayed."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from evotrail.loaders.genes import alteration_name
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.text import numbered_lines
from evotrail.model.alterations import GENE_KINDS, Alteration, Kind
from evotrail.model.errors import require
from evotrail.model.names import SEEN_ALTERED
from evotrail.model.study import Study, digest_of

EXOME_GENES = 1_000  # more than any targeted panel holds
EXOME = "exome"
UNNAMED = "an unnamed assay"
_EVERY_GENE = "an exome: every gene, but not TERT's promoter"
OFF_PANEL = ", called off the panel"  # ends the name of a panel of one stray call
GENOME = "genome"
_GENOME_WIDE = dict.fromkeys(("exome", "wes", "wxs", "whole_exome_seq"), EXOME)
_GENOME_WIDE |= dict.fromkeys(("genome", "wgs", "whole_genome_seq"), GENOME)
_OUTSIDE_EXOMES = "TERT"  # its drivers lie in its promoter


class GenePanels:
    """Panels' gene lists, and the assay of samples that name none."""

    def __init__(self, options: LoadOptions, files: Iterable[Path] = ()) -> None:
        self._options = options
        self.genes: dict[str, set[str]] = {}
        self.default: str | None = None
        self._unnamed_is_exome = False
        for path in files:
            self._read(path, None)
        for given in options.panels:
            name, equals, file = given.partition("=")
            if assay := genome_wide_assay(given):
                self.default = assay
            elif equals and not Path(given).exists():
                self._read(Path(file).expanduser(), name)
            else:
                self.default = self._read(Path(given).expanduser(), None)

    def assay_of_unnamed(self, seen: Collection[str]) -> str:
        self._unnamed_is_exome = is_exome_sized(seen)
        return self.default or UNNAMED

    def _is_exome(self, panel: str) -> bool:
        return panel in (EXOME, GENOME) or (panel == UNNAMED and self._unnamed_is_exome)

    def holds(self, panel: str, gene: str) -> bool:
        """False only if the panel is known to lack the gene."""
        return panel not in self.genes or gene in self.genes[panel]

    def covered(self, panel: str, kinds: Collection[Kind], seen: set[str]) -> set[str]:
        """The drivers of these kinds that the panel could call. `seen` were altered on it."""
        drivers = self._options.drivers
        if panel in self.genes:  # a stray call does not widen it
            on_panel = {None, *self.genes[panel]}
            seen = {name for name in seen if Alteration.parse(name).gene in on_panel}
        genes = {Alteration.parse(name).gene for name in seen} | self.genes.get(panel, set())
        names = drivers.alterations | drivers.variants.keys()
        if drivers.everything:
            names = seen | {
                alteration_name(gene, kind) for gene in genes if gene for kind in GENE_KINDS
            }
        is_exome_wide = self._is_exome(panel)
        covered = set()
        for name in names:
            alteration = Alteration.parse(name)
            has_gene = alteration.gene is not None and alteration.gene in genes
            if alteration.kind in kinds and (is_exome_wide or name in seen or has_gene):
                covered.add(name)
        return covered - {_OUTSIDE_EXOMES} if is_exome_wide and panel != GENOME else covered

    def label(self, panel: str) -> str:
        is_known = self._is_exome(panel) or panel in self.genes or panel == UNNAMED
        return panel if is_known else panel + SEEN_ALTERED

    def describe(self, study: Study, panel: str, patients: int) -> None:
        if self._is_exome(panel):
            how = "every gene" if panel == GENOME else _EVERY_GENE
        elif panel in self.genes:
            how = f"{len(self.genes[panel])} genes"
        else:
            how = "no gene list, so only genes seen altered on it count; give one with --panel"
        study.note(f"patients assayed with {panel}", how, patients)

    def _read(self, path: Path, name: str | None) -> str:
        """cBioPortal's panel file, or any list of symbols."""
        lines = [line for _, line in numbered_lines(path) if line[0] != "#"]
        fields = {key: value.strip() for key, _, value in (line.partition(":") for line in lines)}
        words = re.split(r'[\s,;"]+', fields.get("gene_list") or " ".join(lines))
        name = name or fields.get("stable_id") or path.stem
        self.genes[name] = set(map(self._options.symbols.name, filter(None, words)))
        # MLL4 has named two genes. Beside one of them, as on MSK's panels, it is the other.
        if {"MLL4", "KMT2D"} <= self.genes[name]:
            self.genes[name] = self.genes[name] - {"MLL4"} | {"KMT2B"}
        require(self.genes[name], f"{path} lists no gene.")
        return name


def describe_as_exome(study: Study) -> None:
    """For appended patients, where the whole study shows the unnamed assay to be one."""
    for note in study.notes:
        if note.topic == f"patients assayed with {UNNAMED}":
            note.detail = _EVERY_GENE


def is_exome_sized(seen: Collection[str]) -> bool:
    return sum(Alteration.parse(name).kind is Kind.MUTATION for name in seen) >= EXOME_GENES


def genome_wide_assay(name: str) -> str | None:
    return _GENOME_WIDE.get(name.lower())


def cover_stray_calls(study: Study) -> None:
    """A driver that was called off a patient's panels is known in that patient, and in no other."""
    covered = {name: set(names) for name, names in study.panels.items()}
    for patient in study.patients:
        for name in sorted(patient.drivers()):
            if not any(name in covered.get(panel, ()) for panel in patient.panels):
                panel = name + OFF_PANEL
                study.panels[panel] = [name]
                patient.panels.append(panel)
                study.note("drivers called off their patient's panel, so unknown in others", name)


def panel_less(name: str, unknown: Collection[str]) -> str:
    """A name for a panel in a patient for whom some of it is unknown."""
    return f"{name} less {len(unknown)} ({digest_of(sorted(unknown))[:6]})" if unknown else name
