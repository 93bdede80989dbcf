"""What each sample of a portal study was tested for."""

from collections import Counter, defaultdict
from collections.abc import Collection

from evotrail.loaders.clinical.attach import shortenings
from evotrail.loaders.clinical.attachment import ClinicalAttachment
from evotrail.loaders.clinical.tables import ClinicalTable
from evotrail.loaders.files import Files
from evotrail.loaders.genes import COPY_NUMBER_KINDS, alteration_name, kind_by_suffix
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.panels import (
    EXOME,
    UNNAMED,
    GenePanels,
    cover_stray_calls,
    genome_wide_assay,
    panel_less,
)
from evotrail.loaders.portal.calls import Call
from evotrail.loaders.portal.events import GeneCopyCalls
from evotrail.loaders.portal.kinds import GENE_PANEL
from evotrail.loaders.portal.layout import COPY_NUMBER, FUSIONS, MUTATIONS, Layout, find_layout
from evotrail.model.alterations import Alteration, Kind
from evotrail.model.study import Study

_KINDS = {
    MUTATIONS: set(Kind) - {*COPY_NUMBER_KINDS, Kind.FUSION},
    COPY_NUMBER: set(COPY_NUMBER_KINDS),
    FUSIONS: {Kind.FUSION},
}
_ASSAY_OF_KIND = {kind: assay for assay, kinds in _KINDS.items() for kind in kinds}
_PANEL_COLUMNS = (
    "gene_panel seq_assay_id gene_panel_id panel panel_id sequencing_panel assay".split()
)


def panels_named(tables: list[ClinicalTable], samples: Collection[str]) -> dict[str, str]:
    """Each sample's panel, by its own row of a clinical table or else by its patient's."""
    stated = {}
    for row in (row for table in tables for row in table.rows):
        if column := next((name for name in _PANEL_COLUMNS if name in row.values), None):
            stated[row.sample or row.patient] = str(row.values[column])
    owner = {row.sample: row.patient for table in tables for row in table.rows}
    by_start = {name.casefold(): panel for name, panel in stated.items()}
    found = {}
    for sample in samples if stated else ():
        names = [sample.casefold(), owner.get(sample, "").casefold(), *shortenings(sample)]
        if panel := next((by_start[name] for name in names if name in by_start), None):
            found[sample] = panel
    return found


def unlisted_panels(files: Files) -> list[str]:
    """The panels that a study names, without a list of their genes."""
    layout, options = find_layout(files), LoadOptions()
    tables = ClinicalAttachment(files, options).tables
    named = panels_named(tables, [row.sample or row.patient for t in tables for row in t.rows])
    by_sample = (named, layout.panel_for_all, *layout.panels.values())
    panels = {name for each in by_sample for name in each.values() if not genome_wide_assay(name)}
    return sorted(panels - GenePanels(options, files.all(GENE_PANEL)).genes.keys())


class Assays:
    def __init__(
        self,
        layout: Layout,
        panels: GenePanels,
        options: LoadOptions,
        calls: list[Call],
        sequenced: set[str],
        copy_numbers: GeneCopyCalls,
        clinical_panels: dict[str, str],
    ) -> None:
        self._panels, self._options, self._copy_numbers = panels, options, copy_numbers
        self._calls = [(call.sample, options.symbols.name(call.written)) for call in calls]
        names = {name for _, name in self._calls}
        unnamed = panels.assay_of_unnamed(names)

        def panel_of(assay: str, sample: str) -> str:
            name = layout.panels.get(assay, {}).get(sample) or layout.panel_for_all.get(assay)
            name = name or layout.panels.get(MUTATIONS, {}).get(sample)
            name = name or layout.panel_for_all.get(MUTATIONS) or clinical_panels.get(sample)
            if name is None:
                genome_wide = assay == COPY_NUMBER and len(copy_numbers.genes or ()) >= 10_000
                return EXOME if genome_wide else unnamed
            return genome_wide_assay(name) or name

        def listed(assay: str) -> set[str]:
            return layout.profiled.get(assay, set()) | layout.panels.get(assay, {}).keys()

        tested = {MUTATIONS: sequenced | listed(MUTATIONS), COPY_NUMBER: set(copy_numbers.unknown)}
        if copy_numbers.genes is None and tested[COPY_NUMBER]:
            tested[COPY_NUMBER] |= listed(COPY_NUMBER)
        elif not tested[COPY_NUMBER] and any(kind_by_suffix(n) in COPY_NUMBER_KINDS for n in names):
            tested[COPY_NUMBER] = set(tested[MUTATIONS])  # the calls are rows of the MAF
        fusions = {name for name in names if kind_by_suffix(name) is Kind.FUSION}
        fused = {sample for sample, name in self._calls if name in fusions}
        if fused:
            is_stated = FUSIONS in layout.profiled or FUSIONS in layout.panels
            tested[FUSIONS] = fused | (listed(FUSIONS) if is_stated else tested[MUTATIONS])
        self.of = {
            assay: {s: panel_of(assay, s) for s in samples} for assay, samples in tested.items()
        }

    def samples(self) -> set[str]:
        return set().union(*self.of.values())

    def could_show(self, sample: str, gene: str) -> bool:
        """Whether the sample would have had a row for a mutation of the gene."""
        return sample in self.of[MUTATIONS] and self._panels.holds(self.of[MUTATIONS][sample], gene)

    def record(self, study: Study) -> None:
        seen = defaultdict(set)
        for sample, name in set(self._calls):
            assay = _ASSAY_OF_KIND[Alteration.parse(name).kind]
            seen[self.of[assay].get(sample, UNNAMED)].add(name)
        names: dict[str, list[str]] = defaultdict(list)
        for assay, samples in self.of.items():
            whole = {p: self._covered(assay, p, seen[p]) for p in set(samples.values())}
            for sample, panel in samples.items():
                unknown = self._unknown(sample, whole[panel]) if assay == COPY_NUMBER else set()
                label = self._panels.label(panel) if assay == MUTATIONS else f"{panel} {assay}"
                name = panel_less(label, unknown)
                if name not in study.panels:
                    study.panels[name] = sorted(whole[panel] - unknown)
                    if panel == UNNAMED and not unknown:
                        study.panels_if_exome[name] = sorted(
                            self._covered(assay, EXOME, seen[panel])
                        )
                names[sample].append(name)

        patients: Counter[str] = Counter()
        for patient in study.patients:
            patient.panels = sorted({n for sample in patient.samples for n in names[sample.id]})
            sequenced_with = {self.of[MUTATIONS].get(sample.id) for sample in patient.samples}
            patients.update(filter(None, sequenced_with))
            if not any(sequenced_with):
                study.note("patients not known to be sequenced, so not wild type", patient.id)
        cover_stray_calls(study)
        for panel, count in patients.items():
            self._panels.describe(study, panel, count)
        for assay in (COPY_NUMBER, FUSIONS):
            study.note(f"samples assayed for {assay}", count=len(self.of.get(assay, ())))

    def _covered(self, assay: str, panel: str, seen: set[str]) -> set[str]:
        covered = self._panels.covered(panel, _KINDS[assay], seen)
        if assay == COPY_NUMBER and self._copy_numbers.genes is not None:
            rows = set(map(self._options.symbols.name, self._copy_numbers.genes))
            return {name for name in covered if Alteration.parse(name).gene in rows}
        return covered

    def _unknown(self, sample: str, covered: set[str]) -> set[str]:
        genes = map(self._options.symbols.name, self._copy_numbers.unknown.get(sample, ()))
        return covered & {
            alteration_name(gene, kind) for gene in genes for kind in COPY_NUMBER_KINDS
        }
