"""A cBioPortal study, or MAFs or VCFs with their tables."""

from collections import defaultdict

from evotrail.loaders.clinical.attachment import ClinicalAttachment
from evotrail.loaders.drivers import report_names
from evotrail.loaders.files import Files, samples_named_by
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.panels import GenePanels
from evotrail.loaders.plugins import AddsTo, Format
from evotrail.loaders.portal import events, kinds
from evotrail.loaders.portal.assays import Assays, panels_named
from evotrail.loaders.portal.calls import Call
from evotrail.loaders.portal.ccfs import CcfAttachment
from evotrail.loaders.portal.joining import MutationFile, joined
from evotrail.loaders.portal.layout import Layout, find_layout
from evotrail.loaders.portal.maf import read_maf
from evotrail.loaders.portal.patients import add_variants, use_clinical
from evotrail.loaders.portal.people import owners_of, shorter_barcodes
from evotrail.loaders.portal.vcf import read_vcf
from evotrail.model.errors import require
from evotrail.model.names import natural_order
from evotrail.model.study import Patient, Sample, Study


def read(files: Files, options: LoadOptions) -> Study:
    clinical = files.attached(ClinicalAttachment)
    layout = find_layout(files)
    study = Study([], cancer_type=layout.cancer_type)

    calls, sequenced = _read_mutations(layout, study, options)
    study.note("mutation rows", count=len(calls) + sum(study.left_out.values()))
    calls = files.attached(CcfAttachment).with_ccfs(calls, study)
    copy_numbers = events.joined(
        [
            *map(events.read_copy_numbers, layout.tables[kinds.CNA]),
            *map(events.read_long_copy_numbers, layout.tables[kinds.LONG_CNA]),
        ]
    )
    calls += copy_numbers.calls
    for path in layout.tables[kinds.SV] + layout.tables[kinds.FUSION_TABLE]:
        calls += events.read_fusions(path, study)

    listed = {row.sample for table in clinical.tables for row in table.rows}
    listed = listed.union(copy_numbers.unknown, *layout.profiled.values(), *layout.panels.values())
    if short := shorter_barcodes(sequenced, listed):
        calls = [call._replace(sample=short.get(call.sample, call.sample)) for call in calls]
        for name, renamed in sequenced.items():
            renamed.id = short.get(name, name)
        sequenced = {renamed.id: renamed for _, renamed in sorted(sequenced.items())}
    for table in clinical.tables:  # a sample name that patients share was qualified
        for number, row in enumerate(table.rows):
            qualified = f"{row.patient}_{row.sample}"
            if qualified in sequenced:
                table.rows[number] = row._replace(sample=qualified)
    named = panels_named(clinical.tables, sequenced.keys() | listed)
    panels = GenePanels(options, files.all(kinds.GENE_PANEL))
    assays = Assays(layout, panels, options, calls, set(sequenced), copy_numbers, named)
    stated = {call.sample: call.patient for call in calls if call.patient}
    owners, people = owners_of(assays.samples(), stated, clinical.found, clinical.given)

    patients = {name: Patient(name, "presence") for name in sorted(people)}
    for sample in sorted(owners, key=natural_order):
        patients[owners[sample]].samples.append(sequenced.get(sample) or Sample(sample))
    calls_of = defaultdict(list)
    for call in calls:
        calls_of[owners[call.sample]].append(call)
    for name, patient in patients.items():
        add_variants(patient, calls_of[name], assays, options, study)
    study.patients = list(patients.values())
    report_names(study)
    assays.record(study)
    return study


def _read_mutations(
    layout: Layout, study: Study, options: LoadOptions
) -> tuple[list[Call], dict[str, Sample]]:
    files = []
    names = samples_named_by(layout.tables[kinds.MAF] + layout.tables[kinds.VCF])
    for path, name in names.items():
        read_file = read_vcf if path in layout.tables[kinds.VCF] else read_maf
        files.append(MutationFile(name, *read_file(path, name, study, options)))
    calls, sequenced = joined(files, study)
    if layout.tables[kinds.VCF]:
        require(sequenced, "No VCF could be used. Filter each, and annotate it with VEP or SnpEff.")
    if len(study.builds) > 1:
        study.note("genome builds, which are mixed", " and ".join(sorted(study.builds)), 2)
    return calls, sequenced


def _name_in_summary(files: Files) -> str | None:
    if kinds.META in files.kinds:
        return None
    return "vcf" if kinds.VCF in files.kinds and kinds.MAF not in files.kinds else "maf"


FORMAT = Format(
    names=("cbioportal", "maf", "vcf"),
    read=read,
    shown_by=(kinds.MAF, kinds.VCF),
    other_kinds=kinds.BESIDE_A_MAF,
    takes=tuple(AddsTo),
    after_attaching={AddsTo.PEOPLE: use_clinical},
    name_in_summary=_name_in_summary,
)
