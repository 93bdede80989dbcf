"""Damaged input is read or refused with a message. Harmless changes give the same study."""

import random
import re
from contextlib import suppress
from itertools import pairwise

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evotrail
from evotrail import InputError
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.reading import read_input
from evotrail.model.patterns import parse_pattern
from evotrail.model.rules import check_study
from evotrail.model.selection import parse_conditions
from tests import test_formats
from tests.helpers import read, table, write
from tests.test_vcf import mutect2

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
    (folder / "graphs.txt").write_text("KRAS->-TP53 KRAS->-NF1 TP53-/-NF1\nKRAS-?-TP53\n")


def matrix(folder):
    write(folder, "m.tsv", "id KRAS TP53", "P 1 0.5", "Q 0.2 NA")


def damaged(text, rng):
    pieces = re.findall(r"[\w.]+|.", text, re.DOTALL)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(pieces) + 1)
        end = start + rng.choice([0, 1, 1, 1, 4, 1000])
        pieces[start:end] = [rng.choice(rng.choice([SCRAPS, pieces or SCRAPS]))]
    return "".join(pieces)


def mutations(folder):
    write(folder, "s2.tsv", "Case Gene VAF DP", "P KRAS 0.4 200", "P TP53 0.1 300", "Q NF1 0.2 50")


def clones(folder):
    write(folder, "c.tsv", "patient clone parent events", "P 1 GL KRAS;-3p", "P 2 1 TP53")


def cell_matrix(folder):
    write(folder, "P.geneNames", "KRAS", "TP53")
    write(folder, "P.csv", "1^1^1^1^3^0", "1^2^0^0^0^0")


TEXT_WRITERS = [revolver, maf, mastro, matrix, mutations, clones, cell_matrix, mutect2]
TEXT_WRITERS += [make for make in test_formats.WRITERS if not make.__name__.startswith("r_")]
R_WRITERS = [make for make in test_formats.WRITERS if make not in TEXT_WRITERS]


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("make", TEXT_WRITERS + R_WRITERS)
def test_damaged_files(make, tmp_path):
    def load():
        return evotrail.connect(home=tmp_path / "unused").load(folder, "s", dry_run=True)

    folder, rng = tmp_path / "input", random.Random(0)
    folder.mkdir()
    make(folder)
    assert len(load())
    files, refused, accepted = files_in(folder), 0, 0
    for _ in range(ROUNDS):
        file = rng.choice(files)
        whole = file.read_bytes()
        file.write_text(damaged(whole.decode("latin-1"), rng), "latin-1")
        try:
            load()
        except InputError:
            refused += 1
        else:
            study = read_input(folder, LoadOptions()).study
            if study and file.read_bytes() != whole:
                check_study(study, folder)
                assert study.patients
                accepted += 1
        file.write_bytes(whole)
    assert refused
    assert accepted or make in R_WRITERS  # those are compressed, so any damage is fatal


HARMLESS = {
    "crlf": lambda content: content.replace(b"\n", b"\r\n"),
    "trailing blank lines": lambda content: content + b"\n\n\n",
    "no last line break": lambda content: content.rstrip(b"\n"),
    "byte order mark": lambda content: b"\xef\xbb\xbf" + content,
}


@pytest.mark.parametrize("change", HARMLESS)
@pytest.mark.parametrize("make", TEXT_WRITERS)
def test_a_harmless_change_gives_the_same_study(make, change, tmp_path):
    make(tmp_path)
    expected = read(tmp_path)
    assert {"KRAS", "TP53"} <= expected.patients[0].drivers()
    for file in files_in(tmp_path):
        file.write_bytes(HARMLESS[change](file.read_bytes()))
    found = read(tmp_path)
    if make is mutect2 and change == "no last line break":  # callers always write one
        assert "may be cut short" in found.notes.pop(0).topic
    assert found == expected


@pytest.mark.parametrize("make", TEXT_WRITERS)
def test_a_renamed_gene_changes_only_its_name(make, tmp_path):
    def renamed(content):
        return content.replace(b"KRAS", b"HRAS")  # both are oncogenes, and they sort alike

    make(tmp_path)
    before = msgspec.json.encode(read(tmp_path).patients)
    for file in files_in(tmp_path):
        file.write_bytes(renamed(file.read_bytes()))
    after = msgspec.json.encode(read(tmp_path).patients)
    assert after == renamed(before) != before


def words(*choices):
    return st.lists(st.sampled_from(choices), max_size=12).map(" ".join)


@st.composite
def chains(draw):
    """Distinct names, and the operator between each and the next."""
    names = draw(st.lists(st.sampled_from(["A", "B", "C", "EGFR amp"]), min_size=2, unique=True))
    return names, [draw(st.sampled_from("><=|")) for _ in names[1:]]


def relations(pattern):
    pairs = ((a, b) for a in pattern.names for b in pattern.names)
    return dict(zip(pairs, pattern.relations, strict=True))


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    chains(),
    words("A > B", "> C", "= D", "| B", ", A", ", D", "< A", "->", "") | st.text(max_size=20),
)
def test_a_pattern_prints_as_it_parses(chain, any_text):
    names, operators = chain
    links = [f"{operator} {name}" for operator, name in zip(operators, names[1:], strict=True)]
    patterns = [parse_pattern(" ".join([names[0], *links]))]
    assert [relations(patterns[0])[pair] for pair in pairwise(names)] == operators
    with suppress(InputError):
        patterns.append(parse_pattern(any_text))
    for pattern in patterns:
        assert relations(parse_pattern(str(pattern))) == relations(pattern)


COMPARISONS = st.tuples(
    st.sampled_from(["age", "os_months"]),
    st.sampled_from(["<", "<=", "=", "!=", ">=", ">"]),
    st.integers(-99, 99),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.lists(COMPARISONS, min_size=1, max_size=3),
    words("age", ">", "=", "!=", "and", "or", "6", "'", "x") | st.text(max_size=20),
)
def test_a_condition_that_orders_has_a_number(comparisons, any_text):
    text = " and ".join(f"{column} {operator} {number}" for column, operator, number in comparisons)
    assert [(c.column, c.operator, *c.numbers()) for c in parse_conditions([text])] == comparisons
    with suppress(InputError):
        for condition in parse_conditions([any_text]):
            assert condition.operator in ("=", "!=") or len(condition.numbers()) == 1
