"""Damaged input is read or refused with a message. It never ends in another exception."""

import random
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evotrail
from evotrail import InputError
from evotrail.model.patterns import parse_pattern
from evotrail.model.selection import parse_conditions
from tests import test_formats
from tests.helpers import table, write

ROUNDS = 40
SCRAPS = ["", "NA", "-1", "0", "1e999", "nan", "inf", "9" * 30, "é", "\0", "\n", "\t", '"', "GL"]
SCRAPS += [*"();:,->[]{}#", "TRUE", "1.5", "root"]


def revolver(folder):
    rows = ["P KRAS R1:1;R2:1 1 TRUE TRUE x", "P TP53 R1:0.5;R2:0 2 TRUE FALSE x"]
    table(folder, *rows, "P NF1 R1:0.1;R2:0.6 3 TRUE FALSE x")


def maf(folder):
    header = "Tumor_Sample_Barcode Hugo_Symbol Variant_Classification t_alt_count t_ref_count"
    rows = ["S KRAS Missense_Mutation 90 110", "S TP53 Nonsense_Mutation 20 180"]
    write(folder, "data_mutations.txt", header, *rows, "T NF1 Silent 4 9")
    write(folder, "data_cna.txt", "Hugo_Symbol S T", "CDKN2A -2 0", "MYC 2 NA")
    write(folder, "data_clinical_sample.txt", "SAMPLE_ID PATIENT_ID PURITY", "S P 0.8", "T P 0.5")
    write(folder, "data_clinical_patient.txt", "PATIENT_ID OS_MONTHS OS_STATUS", "P 3 1:DECEASED")


def mastro(folder):
    (folder / "graphs.txt").write_text("A->-B A->-C B-/-C\nA-?-B\n")


def matrix(folder):
    write(folder, "m.tsv", "id KRAS TP53", "P 1 0.5", "Q 0.2 NA")


def damaged(text, rng):
    pieces = re.findall(r"[\w.]+|.", text, re.DOTALL)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(pieces) + 1)
        end = start + rng.choice([0, 1, 1, 1, 4, 1000])
        pieces[start:end] = [rng.choice(rng.choice([SCRAPS, pieces or SCRAPS]))]
    return "".join(pieces)


@pytest.mark.parametrize(
    "make",
    [revolver, maf, mastro, matrix, *test_formats.WRITERS],
    ids=lambda f: f.__name__,
)
def test_damaged_files(make, tmp_path):
    def load():
        return evotrail.connect(home=tmp_path / "unused").load(folder, "s", dry_run=True)

    folder, rng = tmp_path / "input", random.Random(0)
    folder.mkdir()
    make(folder)
    assert len(load())
    files, refused = sorted(path for path in folder.rglob("*") if path.is_file()), 0
    for _ in range(ROUNDS):
        file = rng.choice(files)
        whole = file.read_bytes()
        file.write_text(damaged(whole.decode("latin-1"), rng), "latin-1")
        try:
            load()
        except InputError:
            refused += 1
        file.write_bytes(whole)
    assert refused


def words(*choices):
    return st.lists(st.sampled_from(choices), max_size=12).map(" ".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(words("A > B", "> C", "= D", "| B", ", A", ", D", "< A", "->", "") | st.text(max_size=20))
def test_a_pattern_prints_as_it_parses(text):
    def relations(pattern):
        pairs = ((a, b) for a in pattern.names for b in pattern.names)
        return dict(zip(pairs, pattern.relations, strict=True))

    with suppress(InputError):
        pattern = parse_pattern(text)
        assert relations(parse_pattern(str(pattern))) == relations(pattern)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(words("age", ">", "=", "!=", "and", "or", "6", "'", "x") | st.text(max_size=20))
def test_a_condition_that_orders_has_a_number(text):
    with suppress(InputError):
        for condition in parse_conditions([text]):
            assert condition.operator in ("=", "!=") or condition.number is not None
