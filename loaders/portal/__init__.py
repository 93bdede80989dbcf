"""A cBioPortal study, or a plain MAF with its tables."""

from collections import defaultdict
from collections.abc import Sequence

from evotrail.loaders.clinical.tables import ClinicalTable
from evotrail.loaders.drivers import report_names
from evotrail.loaders.files import Files
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.panels import GenePanels
from evotrail.loaders.portal import events
from evotrail.loaders.portal.assays import Assays
from evotrail.loaders.portal.calls import Call
from evotrail.loaders.portal.layout import find_layout
from evotrail.loaders.portal.maf import read_maf, with_ccfs
from evotrail.loaders.portal.patients import add_variants
from evotrail.loaders.portal.people import owners_of
from evotrail.model.names import natural_order
from evotrail.model.study import Patient, Sample, Study


def read(
    files: Files,
    options: LoadOptions,
    own: Sequence[ClinicalTable] = (),
    given: Sequence[ClinicalTable] = (),
) -> Study:
    layout = find_layout(files)
    study = Study([], cancer_type=layout.cancer_type)
    study.suppressors = frozenset(options.drivers.suppressors)

    calls: list[Call] = []
    sequenced: set[str] = set()
    for path in layout.tables["maf"]:
        found, samples = read_maf(path, study, options.pass_only)
        calls += found
        sequenced |= samples
    study.note("mutation rows", count=len(calls) + sum(study.left_out.values()))
    if ccfs := options.ccf or files.optional("ccf-table"):
        calls = with_ccfs(calls, ccfs, study)
    copy_numbers = events.CopyNumbers([], set(), {})
    if layout.tables["cna"]:
        copy_numbers = events.read_copy_numbers(layout.tables["cna"][0])
    elif layout.tables["cna-long"]:
        copy_numbers = events.read_long_copy_numbers(layout.tables["cna-long"][0])
    calls += copy_numbers.calls
    for path in layout.tables["sv"] or layout.tables["fusions"]:
        calls += events.read_fusions(path, study)

    for table in (*own, *given):  # a sample name that patients share was qualified
        for number, row in enumerate(table.rows):
            if (qualified := f"{row.patient}_{row.sample}") in sequenced:
                table.rows[number] = row._replace(sample=qualified)
    rows = [row for table in (*own, *given) for row in table.rows]
    named = {r.sample: str(r.values["gene_panel"]) for r in rows if "gene_panel" in r.values}
    panels = GenePanels(options, files.all("gene-panel"))
    assays = Assays(layout, panels, options, calls, sequenced, copy_numbers, named)
    stated = {call.sample: call.patient for call in calls if call.patient}
    owners, people = owners_of(assays.samples(), stated, list(own), list(given))

    patients = {name: Patient(name, "presence") for name in sorted(people)}
    for sample in sorted(owners, key=natural_order):
        patients[owners[sample]].samples.append(Sample(sample))
    calls_of = defaultdict(list)
    for call in calls:
        calls_of[owners[call.sample]].append(call)
    for name, patient in patients.items():
        add_variants(patient, calls_of[name], assays, options, study)
    study.patients = list(patients.values())
    report_names(study)
    assays.record(study)
    return study
