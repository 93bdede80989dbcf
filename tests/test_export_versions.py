"""Exports of this version, of an older one and of a newer one."""

import json
import random
from copy import deepcopy

import pytest

from evotrail import InputError
from evotrail.loaders.formats import export
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.reading import read_input
from evotrail.model import schema
from tests.helpers import read, write

OLD_PATIENT = {
    "id": "P",
    "source": "reads",
    "samples": [{"id": "S", "clinical": {"_format": "frozen"}}, {"id": "T"}],
    "variants": [
        {
            "alteration": "KRAS",
            "driver": True,
            "clone": "1",
            "ccf": [1.0, None],
            "alt_reads": [5, 0],
            "ref_reads": [5, 0],
            "copies": [2.0, None],
        }
    ],
    "clones": [{"id": "1", "ccf": [1.0, None], "trunk": True}],
    "trees": [{"parents": [-1], "score": 1.0, "weight": 1.0}],
    "clinical": {"clinical__format": 3},
}


def written(folder, patient=OLD_PATIENT, version=1):
    path = folder / "s.json"
    path.write_text(json.dumps({"evotrail_study": version, "patients": [patient], "panels": {}}))
    return path


def test_an_older_export_is_migrated(tmp_path):
    study = read(written(tmp_path))
    patient = study.patients[0]
    assert (patient.variants[0].copies, patient.variants[0].unassayed_in) == ((2, 2), ("T",))
    assert (patient.clones, patient.trees) == ([], [])  # the load builds them again
    assert patient.samples[0].clinical == {"clinical_clinical__format": "frozen"}
    assert patient.clinical == {"clinical__format": 3}
    assert "_format is clinical_clinical__format" in [row.detail for row in study.notes]

    export.write(tmp_path / "new.json", study)
    assert json.loads((tmp_path / "new.json").read_text())["evotrail_study"] == schema.FORMAT
    assert read(tmp_path / "new.json").patients == study.patients


def test_a_newer_export_is_refused(tmp_path):
    with pytest.raises(InputError, match="newer evotrail"):
        read(written(tmp_path, version=schema.FORMAT + 1))


def places_in(value):
    """Each container within plain data, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


def test_a_damaged_older_export_is_refused_or_read(tmp_path):
    rng, refused = random.Random(0), 0
    for _ in range(300):
        patient = deepcopy(OLD_PATIENT)
        container, key = rng.choice(list(places_in(patient)))
        container[key] = rng.choice([None, "x", -1, [], {}, [None, None], [[]], {"id": []}])
        if rng.random() < 0.2:
            del container[key]
        try:
            read_input(written(tmp_path, patient), LoadOptions())
        except InputError:
            refused += 1
    assert 0 < refused < 300


def test_an_export_is_built_and_takes_only_clinical_tables(tmp_path):
    path, clinical = written(tmp_path), write(tmp_path, "c.tsv", "patient age", "P 63")
    content = read_input(path, LoadOptions(clinical=[clinical]))
    assert content.is_built and content.study.patients[0].clinical["age"] == 63
    assert not read_input(write(tmp_path, "m.tsv", "id A B", "P 1 0"), LoadOptions()).is_built
    for option, given in {
        "--trees": {"trees": clinical},
        "--ccf": {"ccf": clinical},
        "--panel": {"panels": ["exome"]},
        "--object": {"objects": ["x"]},
    }.items():
        with pytest.raises(InputError, match=f"{option} goes with"):
            read(path, **given)


@pytest.mark.parametrize(
    "damage",
    [
        {"purity_weights": "A" * 255},
        {"purity_weights": "A" * 256, "readings": {"KRAS": [5, 10, 0]}},
        {"purity_weights": "A" * 256, "readings": {"KRAS": [11, 10, 0, 1]}},
    ],
)
def test_damaged_readings_are_refused(tmp_path, damage):
    patient = {"id": "P", "source": "reads", "samples": [{"id": "S"}]} | damage
    with pytest.raises(InputError, match="damaged"):
        read(written(tmp_path, patient, schema.FORMAT))
