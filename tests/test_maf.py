import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest

from evotrail import InputError
from evotrail.analytics.reads.mixture import cluster
from evotrail.model import limits
from tests.helpers import assayed, orders, read, snapshot, summary, tuples, write
from validation import false_orders

HEADER = (
    "Hugo_Symbol Tumor_Sample_Barcode Chromosome Start_Position t_alt_count t_ref_count "
    "Variant_Classification HGVSp_Short Mutation_Status"
)


def maf(folder, *rows, name="calls.maf"):
    """A row is gene, sample, chromosome, position and counts; the rest default to missense."""
    full = (row if len(row.split()) > 6 else f"{row} Missense_Mutation" for row in rows)
    return write(folder, name, HEADER, *full)


def trunk(sample, alt=400):
    return [f"PASS{n} {sample} 1 {n + 1}000 {alt + n} {1000 - alt}" for n in range(4)]


def clonal(db):
    return dict(db.query("MATCH ()-[e:HAS_ALTERATION]->(a) RETURN a.name, e.clonal").values)


def test_a_subclone_is_ordered_and_clonal_mutations_tie(db, tmp_path):
    rows = ["KRAS S 12 100 395 605", "EGFR S 7 100 410 590", "PIK3CA S 3 100 100 900"]
    db.load(maf(tmp_path, *trunk("S"), *rows), "s")
    assert orders(db) == {("S", "KRAS", "PIK3CA"), ("S", "EGFR", "PIK3CA")}
    assert clonal(db) == {"KRAS": True, "EGFR": True, "PIK3CA": False}
    ccf = db.query("MATCH ()-[e:CARRIES]->({name: 'PIK3CA'}) RETURN e.ccf[0] AS ccf")["ccf"][0]
    assert ccf == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize(
    "higher, lower, ordered",
    [
        ("EGFR S 7 1 400 600", "KRAS S 12 1 150 850", True),
        ("EGFR S 7 1 400 600", "KRAS S 12 1 285 715", False),  # it may be on one copy of three
        ("STK11 S 19 1 800 200", "KRAS S 12 1 400 600", False),  # it has lost its other allele
        ("EGFR S 7 1 400 600", "KRAS S 12 1 220 780 In_Frame_Del", False),  # indels read low
        ("EGFR S 7 1 400 600", "KRAS S 12 1 2 8", False),  # too few reads to tell
    ],
)
def test_only_what_the_reads_support_is_ordered_also_in_revolver(
    db, tmp_path, higher, lower, ordered
):
    db.load(maf(tmp_path, *trunk("S"), higher, lower), "s")
    pair = (higher.split()[0], "KRAS")
    assert orders(db) == ({("S", *pair)} if ordered else set())
    assert (pair in tuples(db.revolver("s", name="r", min_patients=1), "from", "to")) == ordered


def test_a_stated_purity_decides_where_the_reads_cannot_and_a_man_has_one_x(db, tmp_path):
    rows = [*trunk("A", 200), "AR A X 5 100 900", "KRAS B 12 1 200 800", "KRAS C 12 1 200 800"]
    stated = ["A 90 Male", "B 20 Female", "C 50 Female"]
    clinical = write(tmp_path, "c.tsv", "SAMPLE_ID TUMOR_PURITY SEX", *stated)
    db.load(maf(tmp_path, *rows), "s", clinical=clinical)
    samples = db.query("MATCH (s:Sample) RETURN s.purity, s.estimated_purity ORDER BY s.id").values
    overruled, low, high = samples.tolist()
    assert overruled == pytest.approx([0.4, 0.4], abs=0.03)
    assert low[1] == high[1] and low[0] + 0.1 < high[0]
    ccf = db.query("MATCH ()-[e:CARRIES]->({name: 'AR'}) RETURN e.ccf[0]").iloc[0, 0]
    assert ccf == pytest.approx(0.25, abs=0.02)


def test_one_missing_row_is_unknown_and_a_shared_absence_is_a_clone(db, tmp_path):
    both = [f"IDH1 P-{s} 2 1 400 600" for s in "ab"] + trunk("P-a") + trunk("P-b")
    clinical = write(tmp_path, "c.tsv", "PATIENT_ID AGE", "P 50")
    db.load(maf(tmp_path, *both, "KRAS P-b 12 1 400 600"), "s", clinical=clinical)
    assert (orders(db), clonal(db)["KRAS"]) == (set(), None)
    private = [f"{gene} P-b 12 {n} 400 600" for n, gene in enumerate(["KRAS", "X1", "X2"], 1)]
    db.load(maf(tmp_path, *both, *private), "s", clinical=clinical, replace=True)
    assert orders(db) == {("P", "IDH1", "KRAS")}
    ccf = db.query("MATCH ()-[e:CARRIES]->({name: 'KRAS'}) RETURN e.ccf")["e.ccf"][0]
    assert np.isnan(ccf[0])


def test_without_read_counts_a_maf_is_presence_only(db, tmp_path):
    found = db.load(maf(tmp_path, "KRAS S 12 1 ~ ~", "TP53 S 17 1 ~ ~"), "s")
    assert summary(found)["driver variants that cannot be ordered"] == 2
    assert clonal(db) == {"KRAS": None, "TP53": None}
    assert db.query("MATCH (c:Clone) RETURN c").empty


def test_a_supplied_ccf_is_used_as_it_is(db, tmp_path):
    path = maf(tmp_path, "KRAS S 12 1 100 900", "EGFR S 7 1 400 600")
    header = "Tumor_Sample_Barcode Chromosome Start_Position CCF"
    db.load(path, "s", ccf=write(tmp_path, "ccf.tsv", header, "S chr12 1 1.2", "S chr7 1 0.3"))
    assert orders(db) == {("S", "KRAS", "EGFR")}
    with pytest.raises(InputError, match=r"No row of .* matches"):
        read(path, ccf=write(tmp_path, "ccf.tsv", header, "T 12 1 1"))


def test_names_isoforms_and_rows_left_out(tmp_path):
    study = read(
        maf(
            tmp_path,
            "MLL3 S 7 1 5 5",
            "CDKN2Ap14ARF S 9 1 5 5 Silent",
            "CDKN2A S 9 1 5 5",
            "tp53 S 17 1 5 5 Silent",
            "TERT S 5 1 5 5 5'Flank",
            "APC S 5 2 5 5 Nonsense_Mutation ~ GERMLINE",
            "2-Sep S 2 1 5 5",
        )
    )
    variants = {v.alteration: (v.original, v.driver) for v in study.patients[0].variants}
    assert variants == {
        "KMT2C": ("MLL3", True),
        "CDKN2A": ("", True),
        "TP53": ("tp53", False),
        "TERT": ("", True),
        "2-Sep": ("", False),
    }
    assert study.left_out == {"Mutation_Status is germline": 1, "the same mutation again": 1}
    assert any("date" in note.topic and note.detail == "2-Sep" for note in study.notes)


@pytest.mark.parametrize(
    "lines",
    [["TTN", "KRAS G12D"], ["# mine", "TTN,KRAS:p.G12D"], ["gene variant", "TTN ~", "KRAS p.G12D"]],
)
def test_a_drivers_list_names_genes_or_single_variants(tmp_path, lines):
    rows = [
        f"KRAS {s} 12 {n} 5 5 Missense_Mutation p.{s}" for n, s in enumerate(["G12D", "A9V"], 1)
    ]
    path = maf(tmp_path, *rows, "TTN A9V 2 1 5 5", "TP53 A9V 17 1 5 5")
    study = read(path, drivers=write(tmp_path, "drivers.txt", *lines))
    assert [patient.drivers() for patient in study.patients] == [{"TTN"}, {"KRAS"}]


def test_hgncs_table_renames_only_what_is_unambiguous(tmp_path):
    hgnc = write(
        tmp_path,
        "hgnc.txt",
        "symbol prev_symbol alias_symbol",
        "NEW1 OLD1|TWICE ~",
        "NEW2 TWICE NEW1",
    )
    path = maf(tmp_path, *(f"{g} S 1 {n} 5 5" for n, g in enumerate(["OLD1", "TWICE", "NEW1"], 1)))
    names = [variant.alteration for variant in read(path, symbols=hgnc).patients[0].variants]
    assert names == ["NEW1", "NEW1", "TWICE"]


def test_bad_counts_are_refused_with_their_places(tmp_path):
    with pytest.raises(InputError, match=r"(?s)row 2, patient A: t_alt.*row 3, patient B: t_ref"):
        read(maf(tmp_path, "KRAS A 1 1 many 5", "KRAS B 1 1 5 2.5"))


@pytest.fixture
def portal(tmp_path):
    folder = tmp_path / "study"
    rows = ["KRAS A-1 12 1 40 60", "RBM10 B-1 X 1 40 60", "TP53 C-1 17 1 40 60"]
    maf(folder, *rows, name="data_mutations.txt")
    people = [f"{name} {name}-1" for name in "ABCDE"]
    write(folder, "data_clinical_sample.txt", "#Patient Sample", "PATIENT_ID SAMPLE_ID", *people)
    write(folder, "meta_study.txt", "cancer_study_identifier:^x", "type_of_cancer:^luad")
    write(
        folder, "case_lists/cases_sequenced.txt", "stable_id:^x_sequenced", "case_list_ids:^A-1 D-1"
    )
    panels = ["A-1 SMALL", "B-1 LARGE", "C-1 UNLISTED", "D-1 LARGE", "E-1 NA"]
    write(folder, "data_gene_panel_matrix.txt", "SAMPLE_ID mutations", *panels)
    write(folder, "small.txt", "stable_id:^SMALL", "gene_list: KRAS EGFR ALK")
    write(folder, "large.txt", "stable_id:^LARGE", "gene_list: KRAS EGFR RBM10 CDKN2A")
    write(
        folder,
        "data_cna.txt",
        "Hugo_Symbol A-1 B-1 D-1",
        "EGFR 2 1 NA",
        "CDKN2A 0 -1.5 0",
        "KRAS -2 0 0",
    )
    fusions = ["A-1 EML4 ALK fusion", "A-1 ALK ALK ALK-intragenic"]
    write(
        folder, "data_sv.txt", "Sample_Id Site1_Hugo_Symbol Site2_Hugo_Symbol Event_Info", *fusions
    )
    return folder


def test_a_portal_study_has_honest_denominators(db, portal):
    db.load(portal, "s")
    assert tuples(db.studies()) == {("s", "luad", 5, 5)}
    drivers = db.query("MATCH (p:Patient)-[:HAS_ALTERATION]->(a) RETURN p.id, a.name")
    assert tuples(drivers) == {
        *(("A", name) for name in ("KRAS", "EGFR amp", "ALK fusion")),
        *(("B", name) for name in ("RBM10", "CDKN2A del")),
        ("C", "TP53"),
    }
    assert assayed(db, "KRAS") == {"A", "B", "D"}  # D has no mutation, and E was not sequenced
    assert assayed(db, "RBM10") == {"B", "D"}
    assert assayed(db, "TP53") == {"C"}  # its panel has no list, so only what was seen counts
    assert assayed(db, "EGFR amp") == {"A", "B"}
    assert assayed(db, "MYC amp") == set()

    listing = write(portal.parent, "genes.txt", "TP53", "KRAS")
    db.load(portal, "s", panels=f"UNLISTED={listing}", replace=True)
    assert assayed(db, "KRAS") == {"A", "B", "C", "D"}


def test_a_maf_with_thousands_of_genes_is_an_exome_and_the_user_can_say_so(db, tmp_path):
    db.load(maf(tmp_path, *(f"G{n} big 1 {n} 5 5" for n in range(1, 1100))), "big")
    db.load(maf(tmp_path, "KRAS small 12 1 5 5"), "small")
    db.load(maf(tmp_path, "KRAS told 12 1 5 5"), "told", panels="exome")
    assert (assayed(db, "TP53"), assayed(db, "EGFR amp")) == ({"big", "told"}, set())


def test_an_archive_reads_like_its_folder(portal, tmp_path, monkeypatch):
    with tarfile.open(tmp_path / "study.tar.gz", "w:gz") as archive:
        archive.add(portal, "study")
    with zipfile.ZipFile(tmp_path / "study.zip", "w") as zipped:
        for file in portal.rglob("*.txt"):
            zipped.write(file, file.relative_to(portal))
    for name in ("study.tar.gz", "study.zip"):
        assert read(tmp_path / name).patients == read(portal).patients

    with zipfile.ZipFile(tmp_path / "climbing.zip", "w") as zipped:
        zipped.writestr("../outside.txt", "text")
    with pytest.raises(InputError, match="outside itself"):
        read(tmp_path / "climbing.zip")
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 100)
    with pytest.raises(InputError, match="more than the limit"):
        read(tmp_path / "study.zip")


def test_a_maf_in_any_row_order_and_separator_is_the_same_study(db, tmp_path):
    rng = np.random.default_rng(1)
    rows = [
        f"{gene} P{p}-{s} 1 {n + 1}000 {rng.integers(1, 50)} 60"
        for p in range(8)
        for s in range(1 + p % 2)
        for n, gene in enumerate(["KRAS", "TP53", "EGFR", "TTN", "NF1", "ATM"])
    ]
    clinical = write(tmp_path, "c.tsv", "PATIENT_ID AGE", *(f"P{p} 50" for p in range(8)))
    db.load(maf(tmp_path, *rows), "s", clinical=clinical)
    frame = pd.read_csv(tmp_path / "calls.maf", sep="\t").sample(frac=1, random_state=0)
    frame.rename(columns=str.lower).to_csv(tmp_path / "other.csv", sep=";", index=False)
    assert "unchanged" in db.load(tmp_path / "other.csv", "s", clinical=clinical)["detail"][0]


def test_the_mixture_splits_only_where_the_counts_demand_it():
    rng = np.random.default_rng(0)
    truths = [[0.3] * 40, [0.15] * 20 + [0.7] * 20, [0.3, 0.32], [0.5]]
    ccf = np.concatenate(truths)[:, None]
    depth, expected = np.full_like(ccf, 300), np.full_like(ccf, 0.4)
    alt = rng.binomial(300, ccf * 0.4).astype(float)
    sizes = np.array([len(truth) for truth in truths])
    together = np.split(cluster(alt, depth, expected, sizes), sizes.cumsum()[:-1])
    for truth, labels, alt_reads in zip(
        truths, together, np.split(alt, sizes.cumsum()[:-1]), strict=True
    ):
        same = np.abs(np.subtract.outer(truth, truth)) < 0.1
        assert (np.equal.outer(labels, labels) == same).all()
        alone = cluster(
            alt_reads,
            depth[: len(alt_reads)],
            expected[: len(alt_reads)],
            np.array([len(alt_reads)]),
        )
        assert (alone == labels).all()


@pytest.mark.parametrize("subclonal, error", [(0, 0.2), (0.3, None), (0.6, -0.2)])
def test_few_false_orders_in_exomes(db, subclonal, error):
    mutations = false_orders.exomes(200, np.random.default_rng(1))
    assert false_orders.measure(db, mutations, subclonal, error, seed=1)["false"] <= 0.02


@pytest.mark.parametrize("error", [None, 0.2, -0.2])
@pytest.mark.parametrize("subclonal", [0, 0.3, 0.6])
def test_few_false_orders_and_many_true_ones_on_a_real_panel(db, shared, subclonal, error):
    mutations = false_orders.panel(shared / "data/cbio-luad-msk-2020/data_mutations.txt")
    rates = false_orders.measure(db, mutations, subclonal, error, seed=1)
    assert rates["false"] <= 0.02
    assert not subclonal or rates["found"] >= 0.35


def test_patients_may_share_a_sample_name(tmp_path):
    rows = ["Hugo_Symbol Tumor_Sample_Barcode Patient_ID", "KRAS T1 A", "EGFR T1 B"]
    clinical = write(tmp_path, "c.tsv", "PATIENT_ID SAMPLE_ID SITE", "A T1 lung", "B T1 bone")
    patients = read(write(tmp_path, "m.maf", *rows), clinical=[clinical]).patients
    assert [(p.id, p.drivers(), p.clinical["site"]) for p in patients] == [
        ("A", {"KRAS"}, "lung"),
        ("B", {"EGFR"}, "bone"),
    ]


def test_a_substitution_with_no_read_is_no_alteration(tmp_path):
    study = read(maf(tmp_path, "KRAS S 12 1 0 100", "NPM1 S 5 1 0 100 Frame_Shift_Ins"))
    assert study.patients[0].drivers() == {"NPM1"}


def test_an_exome_loaded_in_parts_equals_the_whole(db, tmp_path):
    parts = [[f"G{p}x{n} S{p} 1 {n} ~ ~" for n in range(1, 600)] for p in range(3)]
    db.load(maf(tmp_path, *(row for part in parts for row in part)), "s")
    whole = snapshot(db)
    db.drop(study="s")
    for number, part in enumerate(parts):
        found = db.load(maf(tmp_path, *part), "s", append=number > 0)
    assert snapshot(db) == whole
    assert "an exome: every gene, but not TERT's promoter" in set(found["detail"])
