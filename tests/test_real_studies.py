"""Every real cohort loads, with the counts of its facts.json."""

import gzip
import json
from collections import Counter

import pytest

from evotrail.loaders.driver_lists import changes_protein
from evotrail.loaders.genes import Symbols, built_in_genes
from tests import naive
from tests.helpers import read, read_tsv, summary

PORTALS = ["cbio-aml-tcga", "cbio-breast-metabric", "cbio-glioma-msk-2017", "cbio-glioma-ucsf-2014"]
PORTALS += ["cbio-luad-msk-2017", "cbio-luad-msk-2020", "glioma-tcga-gbm", "glioma-tcga-lgg"]


def facts(folder):
    return json.loads((folder / "facts.json").read_text())["facts"]


@pytest.mark.parametrize("folder", [*(f"data/{name}" for name in PORTALS), "formats/meskit"])
def test_portal_counts(shared, folder):
    expected, study = facts(shared / folder), read(shared / folder, keep_filtered=True)
    counts = Counter()
    for note in study.notes:
        counts[note.topic] += note.count
    assert len(study.patients) == expected["patients"]
    assert sum(len(patient.samples) for patient in study.patients) == expected["samples"]
    mutations = expected["mutations"]
    assert counts["mutation rows"] == mutations["rows"]
    assert study.left_out.get("the same mutation again", 0) == mutations["duplicate_variant_rows"]

    for gene, patients in mutations["top_genes_patients_nonsynonymous"].items():
        name = Symbols().name(gene)
        found = sum(
            any(v.alteration == name and changes_protein("", v.effect) for v in patient.variants)
            for patient in study.patients
        )
        assert found == patients, gene
    for column, statuses in expected.get("survival", {}).items():
        if column.endswith("STATUS"):
            events = sum(n for s, n in statuses.items() if s[:2] in ("1:", "DE", "Pr"))
            event = column.lower().replace("status", "event")
            assert sum(p.clinical.get(event, False) for p in study.patients) == events


@pytest.mark.parametrize(
    "path, patients, variants, clones",
    [
        ("formats/maftools", 200, 2207, 0),
        ("formats/pyclone", 1, 774, 4),
        ("formats/pyclone-vi", 1, 2440, 7),
        ("formats/phyclone", 1, 2440, 6),
        ("formats/conipher", 1, 495, 8),
        ("formats/scite", 1, 18, 18),
        ("formats/compass", 1, 7, 5),  # less the germline at its root
        ("data/aml-morita-trees/treemhn", 123, 465, 465),
        ("data/aml-morita-trees/mastro", 120, 422, 418),
        ("data/ascetic-msk-colorectal", 2232, 6203, 0),
        ("data/ascetic-single-biopsy", 10, 18, 0),
        ("data/ascetic-tracerx", 90, 688, 688),
        ("data/benchmark-trees", 123, 473, 473),
    ],
)
def test_other_counts(shared, path, patients, variants, clones):
    found = read(shared / path).patients
    assert len(found) == patients
    assert sum(len(patient.variants) for patient in found) == variants
    assert sum(len(patient.clones) for patient in found) == clones


@pytest.mark.parametrize(
    "name", ["tracerx100", "breast-yates", "ascetic-single-biopsy", "ascetic-phylogenies"]
)
def test_r_files_read_like_their_tables(shared, tmp_path, name):
    for file in (shared / "data" / name).iterdir():
        if file.suffix in (".rda", ".RData"):
            (tmp_path / file.name).write_bytes(file.read_bytes())
    assert read(tmp_path).patients == read(shared / "data" / name).patients


def test_two_layouts_of_one_tools_tree_agree(shared):
    def related(path):
        return naive.relations(read(shared / "formats" / path, drivers="all").patients[0])

    assert related("scite/dataHou18_ml0.gv") == related("scite/dataHou18_ml0.newick")
    assert related("compass/AML-59-001_tree.gv") == related("compass/AML-59-001_tree.json")


def test_the_tree_layouts_of_one_cohort_agree(shared):
    def related(path):
        patients = read(shared / "data" / path).patients
        return {p.id: {k: r for k, (r, _) in naive.relations(p).items()} for p in patients}

    recap = related("tracerx100-peer-trees/recap/tracerx_lung.txt")
    treemhn = related("tracerx100-peer-trees/treemhn")
    assert recap.keys() == treemhn.keys()
    for patient, relations in recap.items():
        assert relations.keys() == treemhn[patient].keys()
        # TreeMHN lists every order of a clone's genes, so only orders between clones compare.
        assert all(treemhn[patient][pair] == ">" for pair, r in relations.items() if r == ">")

    trees = list(related("aml-morita-trees/treemhn").values())
    assert all(tree in trees for tree in related("aml-morita-trees/fitree").values())
    # MASTRO's lines have no ids, and its authors kept other genes for 13 patients. Of the rest,
    # one has three genes in one clone, and one a gene hit twice.
    lines = related("aml-morita-trees/mastro").values()
    comparable = [line for line in lines if any(line.keys() == tree.keys() for tree in trees)]
    assert (len(comparable), sum(line in trees for line in comparable)) == (107, 105)


def test_shared_lung_patients(db, shared, tmp_path):
    data = shared / "data"
    db.load(data / "cbio-luad-msk-2020", "2020")
    counts = summary(db.load(data / "cbio-luad-msk-2017", "2017"))
    assert counts["people also in 2020, counted once when pooled"] == 15
    db.export(study="2020", out=tmp_path / "2020.json")
    assert "unchanged" in db.load(tmp_path / "2020.json", "2020")["detail"][0]


def test_clinical_tables_join_a_loaded_cohort(db, shared):
    db.load(shared / "data/tracerx100-peer-trees/recap/tracerx_lung.txt", "s")
    counts = summary(db.load(shared / "data/tracerx100-clinical", "s"))
    assert counts["patients with RFS"] == 99
    assert counts["RFS statuses whose code contradicts the label; the code was used"] == 74


def test_the_built_in_genes_against_hgnc_and_the_panels(shared):
    with gzip.open(shared / "reference/gene-symbols.tsv.gz") as file:
        synonyms = dict(read_tsv(file)[["symbol", "synonyms"]].values)
    for symbol, _, _, old in built_in_genes():
        if symbol not in ("SOS1", "COP1"):  # approved symbols that the reference table lacks
            for name in set(old.split("|")) - {"", "CDKN2Ap14ARF", "CDKN2Ap16INK4A", "NKX2_1"}:
                assert name.upper() in synonyms[symbol].upper().split("|")
                assert name not in synonyms
            assert symbol in synonyms
    panel = (shared / "data/cbio-glioma-msk-2017/data_gene_panel_impact468.txt").read_text()
    current = set(map(Symbols().name, panel.partition("gene_list:")[2].split()))
    assert current - synonyms.keys() == {"SOS1", "COP1", "MLL4", "STK19"}
