"""A study of copy-number segments, with no mutations."""

from evotrail.loaders.copy_number.attachment import SEGMENTS, CopyNumberAttachment
from evotrail.loaders.copy_number.samples import is_normal, name_in_file
from evotrail.loaders.files import Files
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.plugins import Format
from evotrail.loaders.portal.people import owners_of
from evotrail.model.names import natural_order
from evotrail.model.study import Patient, Sample, Study


def read(files: Files, _: LoadOptions) -> Study:
    """The attachment then gives the samples their segments."""
    profiles = files.attached(CopyNumberAttachment).given.profiles
    names = {profile.sample or name_in_file(profile.file) for profile in profiles}
    owners, people = owners_of((name for name in names if not is_normal(name)), {}, [], [])
    patients = {name: Patient(name, "presence") for name in sorted(people)}
    for sample in sorted(owners, key=natural_order):
        patients[owners[sample]].samples.append(Sample(sample))
    return Study(list(patients.values()))


FORMAT = Format(names=("segments",), read=read, shown_by=(SEGMENTS,), is_last_resort=True)
