"""A cBioPortal study, or a plain MAF with its tables."""

from collections import defaultdict

from evotrail.loaders.clinical.attachment import ClinicalAttachment
from evotrail.loaders.drivers import report_names
from evotrail.loaders.files import Files
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.panels import GenePanels
from evotrail.loaders.plugins import AddsTo, Format
from evotrail.loaders.portal import events, kinds
from evotrail.loaders.portal.assays import Assays
from evotrail.loaders.portal.calls import Call
from evotrail.loaders.portal.ccfs import CcfAttachment
from evotrail.loaders.portal.layout import find_layout
from evotrail.loaders.portal.maf import read_maf
from evotrail.loaders.portal.patients import add_variants, use_clinical
from evotrail.loaders.portal.people import owners_of
from evotrail.model.names import natural_order
from evotrail.model.study import Patient, Sample, Study


def read(files: Files, options: LoadOptions) -> Study:
    clinical = files.attached(ClinicalAttachment)
    layout = find_layout(files)
    study = Study([], cancer_type=layout.cancer_type)

    calls: list[Call] = []
    sequenced: dict[str, Sample] = {}
    for path in layout.tables[kinds.MAF]:
        found, samples = read_maf(path, study, options)
        calls += found
        sequenced |= samples
    study.note("mutation rows", count=len(calls) + sum(study.left_out.values()))
    calls = files.attached(CcfAttachment).with_ccfs(calls, study)
    copy_numbers = events.CopyNumbers([], set(), {})
    if layout.tables[kinds.CNA]:
        copy_numbers = events.read_copy_numbers(layout.tables[kinds.CNA][0])
    elif layout.tables[kinds.LONG_CNA]:
        copy_numbers = events.read_long_copy_numbers(layout.tables[kinds.LONG_CNA][0])
    calls += copy_numbers.calls
    for path in layout.tables[kinds.SV] or layout.tables[kinds.FUSION_TABLE]:
        calls += events.read_fusions(path, study)

    for table in clinical.tables:  # a sample name that patients share was qualified
        for number, row in enumerate(table.rows):
            qualified = f"{row.patient}_{row.sample}"
            if qualified in sequenced:
                table.rows[number] = row._replace(sample=qualified)
    rows = [row for table in clinical.tables for row in table.rows]
    named = {r.sample: str(r.values["gene_panel"]) for r in rows if "gene_panel" in r.values}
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


FORMAT = Format(
    names=("cbioportal", "maf"),
    read=read,
    shown_by=(kinds.MAF,),
    other_kinds=kinds.BESIDE_A_MAF,
    takes=tuple(AddsTo),
    after_attaching={AddsTo.PEOPLE: use_clinical},
    name_in_summary=lambda files: None if kinds.META in files.kinds else "maf",
)
