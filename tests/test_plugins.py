"""Formats and attachments as plug-ins. This module is itself one of each."""

import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

import evotrail
from evotrail import InputError
from evotrail.loaders import registry, survey
from evotrail.loaders.drivers import call_drivers
from evotrail.loaders.file_kinds import FileKind
from evotrail.loaders.genes import Symbols
from evotrail.loaders.plugins import AddsTo, Attachment, Format
from evotrail.loaders.recognise import kind_of
from evotrail.loaders.table import read_table
from evotrail.loaders.writing import new_file
from evotrail.model.study import Patient, Study, Variant
from tests import test_formats, test_fuzz
from tests.helpers import read, summary, write

COLUMNS = {"patient": ["who"], "gene": ["what"]}
TOY = FileKind("toy", columns=[COLUMNS])
MEMO = FileKind("memo", suffixes=(".memo",))


def read_toy(files, options):
    rows = read_table(files.single(TOY), COLUMNS).rows(*COLUMNS)
    study = Study([Patient(name, "presence", variants=[Variant(gene)]) for _, name, gene in rows])
    call_drivers(study, options, input_calls_drivers=False)
    return study


class Memos(Attachment):
    option, adds_to, goes_with, file_kinds = "--memo", AddsTo.CALLS, "a MAF", (MEMO,)

    @staticmethod
    def is_given(options):
        return False

    def attach(self, study):
        study.note("memos", count=len(self.files.all(MEMO)))


FORMAT = Format(names=("toy",), read=read_toy, shown_by=(TOY,))
ATTACHMENT = Memos


@pytest.fixture
def dry_run(tmp_path):
    connection = evotrail.connect(home=tmp_path / "unused")
    return lambda path, **options: summary(connection.load(path, "s", dry_run=True, **options))


def test_one_line_adds_a_format(dry_run, tmp_path, monkeypatch):
    path = write(tmp_path, "x.tsv", "who what", "P KRAS", "Q TTN")
    with pytest.raises(InputError, match="--format must be"):
        dry_run(path, format="toy")
    monkeypatch.setattr(registry, "FORMAT_MODULES", [*registry.FORMAT_MODULES, __name__])
    assert dry_run(path) == dry_run(path, format="toy")
    assert (dry_run(path)["patients"], dry_run(path)["driver variants"]) == (2, 1)
    assert "patients matched in c.tsv" in dry_run(
        path, clinical=write(tmp_path, "c.tsv", "patient age", "P 3")
    )
    with pytest.raises(InputError, match="--ccf goes with a MAF"):
        dry_run(path, ccf=path)


def test_one_line_adds_an_attachment(dry_run, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "ATTACHMENT_MODULES", [*registry.ATTACHMENT_MODULES, __name__])
    test_fuzz.maf(tmp_path)
    (tmp_path / "a.memo").touch()
    assert dry_run(tmp_path)["memos"] == 1


def test_clinical_tables_alone_take_no_other_attachment(tmp_path):
    path = write(tmp_path, "clinical.tsv", "patient age", "P 63")
    with pytest.raises(InputError, match="--trees goes with"):
        read(path, trees=path)


def test_the_declarations_name_what_exists():
    kinds, formats = registry.file_kinds(), registry.formats()
    for declared in (kinds, formats):
        names = {each.name for each in declared}
        assert len(names) == len(declared)
        assert {name for each in declared for name in each.outranks} <= names
    assert len(registry.formats_by_name()) == sum(len(format.names) for format in formats)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("patientID variantID CCF Hugo_Symbol Sample_ID", "revolver"),
        ("Hugo_Symbol Tumor_Sample_Barcode Fusion", "fusions"),
        ("Hugo_Symbol Sample_Id Value", "cna-long"),
        ("Hugo_Symbol Sample_ID Chromosome Start_Position CCF", "maf"),
        ("mutation_id sample_id clone_id ccf cluster_id cellular_prevalence", "phyclone"),
        ("patient parent child SAMPLE_ID GENE_ID REF_COUNT ALT_COUNT", "edges"),
    ],
)
def test_the_registry_s_order_decides_nothing(header, expected, tmp_path):
    path, kinds = write(tmp_path, "x.tsv", header), registry.file_kinds()
    assert kind_of(path, kinds).name == kind_of(path, kinds[::-1]).name == expected


def test_each_file_is_recognised_once(tmp_path, monkeypatch):
    def counting(path, kinds):
        looks[path.name] += 1
        return kind_of(path, kinds)

    looks, folder = Counter(), tmp_path / "in"
    monkeypatch.setattr(survey, "kind_of", counting)
    write(folder, "clinical.tsv", "patient age", "P1 63")
    test_formats.r_data_frame(folder)
    study = read(tmp_path / shutil.make_archive(tmp_path / "study", "zip", folder))
    assert study.patients[0].clinical == {"age": 63}
    assert looks == {"clinical.tsv": 1, "x.rda": 1, "cohort.tsv": 1}


def test_an_r_file_beside_a_study_needs_asking_for(tmp_path):
    test_formats.r_data_frame(tmp_path)
    test_fuzz.matrix(tmp_path)
    assert [patient.id for patient in read(tmp_path).patients] == ["P", "Q"]
    assert [patient.id for patient in read(tmp_path, objects=["cohort"]).patients] == ["P1"]


def test_equal_symbol_tables_have_one_label(tmp_path):
    def label(*rows):
        return Symbols(write(tmp_path, "s.tsv", "symbol prev_symbol", *rows)).label()

    assert Symbols().label() == "default"
    assert label("A1 B1", "A2 B2") == label("A2 B2", "A1 B1") != label("A1 B2", "A2 B1")


def test_threads_have_separate_drafts(tmp_path):
    def draft_name(_):
        with new_file(tmp_path / "x.json.gz", replace=True) as draft:
            draft.touch()
            both_started.wait(10)
        return draft.name

    both_started = Barrier(2)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(draft_name, range(2))
    assert first != second and first.endswith(".json.gz")
