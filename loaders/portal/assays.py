"""What each sample of a portal study was tested for."""

from collections import Counter, defaultdict

from evotrail.loaders.options import LoadOptions
from evotrail.loaders.panels import EXOME, UNNAMED, GenePanels, is_exome, panel_less
from evotrail.loaders.portal.calls import Call
from evotrail.loaders.portal.events import CopyNumbers
from evotrail.loaders.portal.layout import COPY_NUMBER, FUSIONS, MUTATIONS, Layout
from evotrail.model.alterations import Alteration
from evotrail.model.study import Study

_KINDS = {
    MUTATIONS: ("mutation", "other", "gain", "loss", "loh", "doubling"),
    COPY_NUMBER: ("amplification", "deletion"),
    FUSIONS: ("fusion",),
}


class Assays:
    def __init__(
        self,
        layout: Layout,
        panels: GenePanels,
        options: LoadOptions,
        calls: list[Call],
        sequenced: set[str],
        copy_numbers: CopyNumbers,
        clinical_panels: dict[str, str],
    ) -> None:
        self._panels, self._options, self._copy_numbers = panels, options, copy_numbers
        self._calls = [(call.sample, options.symbols.name(call.written)) for call in calls]
        unnamed = panels.assay_of_unnamed({name for _, name in self._calls})

        def panel_of(assay: str, sample: str) -> str:
            name = layout.panels.get(assay, {}).get(sample) or layout.panel_for_all.get(assay)
            name = name or layout.panels.get(MUTATIONS, {}).get(sample)
            name = name or layout.panel_for_all.get(MUTATIONS) or clinical_panels.get(sample)
            if name is None:
                genome_wide = assay == COPY_NUMBER and len(copy_numbers.genes or ()) >= 10_000
                return EXOME if genome_wide else unnamed
            return EXOME if is_exome(name) else name

        def listed(assay: str) -> set[str]:
            return layout.profiled.get(assay, set()) | layout.panels.get(assay, {}).keys()

        tested = {MUTATIONS: sequenced | listed(MUTATIONS), COPY_NUMBER: set(copy_numbers.unknown)}
        if copy_numbers.genes is None and tested[COPY_NUMBER]:
            tested[COPY_NUMBER] |= listed(COPY_NUMBER)
        if fused := {sample for sample, name in self._calls if name.endswith(" fusion")}:
            tested[FUSIONS] = fused | (listed(FUSIONS) or tested[MUTATIONS])
        self.of = {assay: {s: panel_of(assay, s) for s in own} for assay, own in tested.items()}

    def samples(self) -> set[str]:
        return set().union(*self.of.values())

    def could_show(self, sample: str, gene: str) -> bool:
        """Whether the sample would have had a row for a mutation of the gene."""
        return sample in self.of[MUTATIONS] and self._panels.holds(self.of[MUTATIONS][sample], gene)

    def record(self, study: Study) -> None:
        seen = defaultdict(set)
        kinds = {kind: assay for assay, own in _KINDS.items() for kind in own}
        for sample, name in set(self._calls):
            seen[self.of[kinds[Alteration.parse(name).kind]].get(sample, UNNAMED)].add(name)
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
            own = {self.of[MUTATIONS].get(sample.id) for sample in patient.samples}
            patients.update(filter(None, own))
            if not any(own):
                study.note("patients not known to be sequenced, so not wild type", patient.id)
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
        return covered & {f"{gene} {kind}" for gene in genes for kind in ("amp", "del")}
