"""Each upstream tool's layout, on a small input."""

import hashlib
import json

import numpy as np
import pandas as pd
import pytest
import rdata

from evotrail import InputError
from evotrail.loaders import download
from tests.helpers import assayed, chain, orders, read, read_tsv, table, tuples, write

KRAS_THEN_TP53 = {("P1", "KRAS", "TP53")}
CLUSTERED = ["KRAS:12:1 R1 a 1", "KRAS:12:1 R2 a 0.9", "TP53:17:1 R1 b 0.5", "TTN:2:1 R1 b 0.4"]


def text(folder, name, content):
    (folder / name).write_text(content)


def pyclone(folder):
    write(folder, "P1/loci.tsv", "mutation_id sample_id cluster_id cellular_prevalence", *CLUSTERED)


def phyclone(folder):
    write(
        folder, "P1.table.tsv", "mutation_id sample_id clone_id ccf", *CLUSTERED, "NF1:1:1 R1 -1 0"
    )
    text(folder, "P1.tree.nwk", "((b)a)root;\n")


def conipher(folder):
    rows = [f"P1 {row}" for row in [*CLUSTERED, "NF1:17:9 R1 noise 0.2"]]
    write(folder, "treeTable.tsv", "CASE_ID mutation_id SAMPLE treeCLUSTER CCF_PHYLO", *rows)
    text(folder, "allTrees.txt", "### 1 trees\n# tree 1\na\tb\n")


def scite_newick(folder):
    text(folder, "P1_ml0.newick", "((1)2)3")
    text(folder, "P1.geneNames", "TP53\rKRAS\r")


def scite_graphviz(folder):
    edges = "Root -> KRAS;\nKRAS -> TP53;\nnode [color=grey];\nTP53 -> s0;\n"
    text(folder, "P1_ml0.gv", f"digraph G {{\nnode [color=pink];\n{edges}}}\n")


def scite_labelled(folder):
    labels = '0[label="TP53:p.R175H"];\n1[label="KRAS:p.G12D"];\n2[label="Root"];\n'
    text(folder, "P1_map0.gv", f"digraph g{{\nnode [color=pink];\n{labels}2 -> 1;\n1 -> 0;\n}}\n")


def compass(folder):
    nodes = [
        {"name": "Node 1", "parent": "Node 2", "SNV": ["TP53 p.R175H"]},
        {"name": "Node 0", "parent": "-", "SNV": ["NF1 intronic"]},
        {"name": "Node 2", "parent": "Node 0", "SNV": ["KRAS p.G12D"], "CNV": ["+chr8"]},
    ]
    text(folder, "P1_tree.json", json.dumps({"nodes": nodes}))


def treemhn(folder):
    rows = ["7 1 1 0 1", "7 1 2 1 3", "7 1 3 2 1"]
    write(folder, "tree_df.csv", "Patient_ID Tree_ID Node_ID Mutation_ID Parent_ID", *rows)
    write(folder, "mutations.csv", "Mutation_ID gene", "1 TP53", "2 KRAS")
    write(folder, "trees.csv", "Patient_ID Tree_ID patient weight", "7 1 P1 1")


def recap(folder):
    text(folder, "x.txt", "1 # patients\n1 #trees for P1\n2 #edges\nKRAS TP53\nGL KRAS\n")


def user_trees(folder):
    rows = ["P1 1 3 GL KRAS", "P1 1 3 KRAS TP53", "P1 2 1 ~ TP53", "P1 2 1 TP53 KRAS"]
    write(folder, "mine.tsv", "patient tree score parent child", *rows)


def ccf_matrix(folder):
    write(folder, "x.tsv", "~ KRAS TP53 NF1", "P1 0.9 0.15 0", "P2 0 0 0")


def read_counts(folder):
    header = "SAMPLE_ID GENE_ID REF_COUNT ALT_COUNT COPY_NUMBER"
    write(folder, "x.tsv", header, "P1 KRAS 700 300 3", "P1 TP53 940 60 2")


def cell_genotypes(folder):
    rows = [f"P1 TP53.p.R213.;KRAS.p.G12D {row}" for row in ("0_0 9", "0_1 80", "1_1 40", "1_2 3")]
    write(folder, "clones.tsv", "sample variants genotype cells", *rows)


def r_data_frame(folder):
    rdata.write_rda(
        folder / "x.rda", {"cohort": read_tsv(table(folder, *chain("P1", "KRAS", "TP53")))}
    )
    (folder / "cohort.tsv").unlink()


def r_ccf_matrix(folder):
    rdata.write_rds(folder / "x.rds", pd.DataFrame({"id": ["P1"], "KRAS": [0.9], "TP53": [0.15]}))


WRITERS = [pyclone, phyclone, conipher, scite_newick, scite_graphviz, compass, treemhn, recap]
WRITERS += [scite_labelled]
WRITERS += [user_trees, ccf_matrix, read_counts, cell_genotypes, r_data_frame, r_ccf_matrix]


@pytest.mark.parametrize("writer", WRITERS)
def test_each_format_is_recognised_and_exports_equal(db, tmp_path, writer):
    (tmp_path / "in").mkdir()
    writer(tmp_path / "in")
    db.load(tmp_path / "in", "s")
    assert orders(db) == KRAS_THEN_TP53
    db.export(study="s", out=tmp_path / "s.json.gz")
    assert "unchanged" in db.load(tmp_path / "s.json.gz", "s")["detail"][0]


def test_mastro_lines(db, tmp_path):
    text(tmp_path, "x.txt", "A->-EGFRamp A->-C C-/-EGFRamp \n\nA-?-B\nA->-B B->-C A-/-C\nA\n")
    db.load(tmp_path / "x.txt", "s")
    found = db.query("MATCH (p:Patient) RETURN p.source, p.placed, p.relations ORDER BY p.id")
    assert found.values.tolist() == [
        ["tree", ["A", "C", "EGFR amp"], "=>><=|<|="],
        ["tree", ["A", "B"], "===="],
        ["graph", ["A", "B", "C"], "=>><=><<="],
        ["tree", ["A"], "="],
    ]


def test_order_graphs_are_taken_as_given(db, tmp_path):
    edges = ["P A C", "P B C", "P C D", "P D C", "P D D", "P ~ E", "Q A B"]
    write(tmp_path, "trees.tsv", "patient parent child", *edges)
    write(tmp_path, "binary.tsv", "id A B F", "P 1 1 0", "Q 1 1 1", "R 0 0 NA")
    db.load(tmp_path, "s")
    assert orders(db) == {("P", a, b) for a in "AB" for b in "CD"} | {("Q", "A", "B")}
    assert len(db.query("MATCH ()-[e:GIVEN_BEFORE]->() RETURN e")) == 6
    assert "|" not in "".join(db.query("MATCH (p:Patient) RETURN p.relations")["p.relations"])
    assert (assayed(db, "A"), assayed(db, "F")) == ({"P", "Q", "R"}, {"P", "Q"})


def test_user_trees_replace_the_built_ones(db, tmp_path):
    cohort = table(tmp_path, *chain("P1", "A", "B", "C"), *chain("P2", "A", "B"))
    header = "patient rank score parent child"
    db.load(cohort, "s", trees=write(tmp_path, "t.tsv", header, "P1 1 .5 1 3", "P1 1 .5 3 2"))
    assert orders(db) == {("P1", "A", "B"), ("P1", "A", "C"), ("P1", "C", "B"), ("P2", "A", "B")}
    faulty = write(
        tmp_path, "t.tsv", header, "P1 1 1 1 9", "P2 1 1 1 2", "P2 1 1 2 1", "P3 1 1 1 2"
    )
    with pytest.raises(InputError, match=r"(?s)no clone 9.*a cycle.*no such patient"):
        read(cohort, trees=faulty)


def test_a_list_names_the_drivers_of_a_clustering_without_genes(db, tmp_path):
    header = "mutation_id sample_id cluster_id cellular_prevalence"
    path = write(tmp_path, "P1.results.tsv", header, "12:1:G R1 0 0.4", "17:1:C R1 1 0.9")
    db.load(path, "s", drivers=write(tmp_path, "d.txt", "TP53 12:1:G", "KRAS 17:1:C"))
    assert orders(db) == KRAS_THEN_TP53


def test_one_alteration_is_one_node_in_all_studies(db, tmp_path):
    db.load(table(tmp_path, *chain("P", "MLL3", "EGFR")), "old")
    db.load(table(tmp_path, *chain("P", "KMT2C", "EGFR_amp")), "new")
    found = db.query(
        "MATCH (a:Alteration)-[:OF_GENE]->(g) RETURN a.name, g.symbol, COUNT { (g)--() }"
    )
    assert tuples(found) == {("KMT2C", "KMT2C", 1), ("EGFR", "EGFR", 2), ("EGFR amp", "EGFR", 2)}


def test_what_cannot_be_read_is_refused_clearly(tmp_path):
    np.save(tmp_path / "trees.npy", np.array([{}], dtype=object))
    text(tmp_path, "damaged.rda", "RDX3 nonsense")
    text(tmp_path, "prose.txt", "Dear colleague\nhello\n")
    for name, words in [
        ("trees.npy", "pickle"),
        ("damaged.rda", "R file"),
        ("prose.txt", "--format"),
    ]:
        with pytest.raises(InputError, match=words):
            read(tmp_path / name)
    with pytest.raises(InputError, match="no column named Hugo_Symbol"):
        read(tmp_path / "prose.txt", format="maf")


def test_fetch_checks_the_pinned_hash(connection, tmp_path, web_server, monkeypatch):
    monkeypatch.setenv("EVOTRAIL_DATA_URL", web_server.url)
    web_server.files = {"/TRACERx_NEJM_2017.rda": b"content", "/my_study.tar.gz": b"archive"}
    for name in ("tracerx100", "absent", "../x"):
        with pytest.raises(InputError):
            connection.fetch(name, folder=tmp_path)
    assert not list(tmp_path.iterdir())

    pinned = ("TRACERx_NEJM_2017.rda", hashlib.sha256(b"content").hexdigest())
    monkeypatch.setitem(download.PINNED, "tracerx100", pinned)
    assert connection.fetch("tracerx100", folder=tmp_path)["checked"][0]
    assert not connection.fetch("my_study", folder=tmp_path)["checked"][0]
    assert {file.read_bytes() for file in tmp_path.iterdir()} == {b"content", b"archive"}


def test_a_matrix_is_never_misread(tmp_path):
    with pytest.raises(InputError, match="Transpose"):
        read(write(tmp_path, "m.tsv", "name P1 P2", "KRAS 1 0", "TP53 0 1"))
    with pytest.raises(InputError, match="row 3, patient Total: this row is no patient"):
        read(write(tmp_path, "m.tsv", "id A B", "P1 0.5 0", "Total 0.5 0"))
    ticks = read(write(tmp_path, "m.tsv", "id A B", "P1 1 ~", "P2 ~ 1"))
    assert list(ticks.panels.values()) == [["A", "B"]]
