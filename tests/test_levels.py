"""Alleles, pathways and the user's own sets."""

import random

import pandas as pd
import pytest

from evotrail import InputError
from evotrail.analytics.evidence.sets import at_earliest_hits
from evotrail.model.levels import pathways, set_key
from evotrail.model.relations import Closure, relate
from evotrail.model.selection import Related
from tests.conftest import cli
from tests.helpers import chain, table, tuples, write
from validation import levels

ODD = 'c.35G>A,"x"|y'


@pytest.fixture(scope="module")
def graph(module_db, tmp_path_factory):
    """In `reads`, L858R is clonal, and T790M is not. `trees` has no protein changes."""
    folder = tmp_path_factory.mktemp("levels")
    kinds = [
        [("KRAS", "p.G12C", 320), ("TP53", "p.R175H", 50)],
        [("KRAS", "p.Gly12Asp", 50), ("TP53", "p.R175H", 320)],
        [("EGFR", "p.L858R", 320), ("EGFR", "p.T790M", 50), ("TP53", "p.R273C", 320)],
    ]
    passengers = [(gene, "p.A1T", 320) for gene in ("TTN", "MUC16", "OBSCN", "RYR2")]
    header = "Tumor_Sample_Barcode Hugo_Symbol HGVSp_Short t_alt_count t_ref_count"
    rows = [
        f"S{n} {gene} {change} {alt + n} {800 - alt} Missense_Mutation"
        for n in range(36)
        for gene, change, alt in kinds[n % 3] + passengers
    ]
    module_db.load(write(folder, "a.maf", f"{header} Variant_Classification", *rows), "reads")
    orders = [("NRAS", "ATM", "BRAF"), ("KRAS", "TP53"), ("MDM2amp", "NF1")]
    rows = [row for n in range(12) for row in chain(f"P{n}", *orders[n % 3])]
    module_db.load(table(folder, *rows, *chain("Q", ODD, "ATM")), "trees", tree_score="pigeonhole")
    return module_db


def counts(graph, pattern, **options):
    pooled = graph.trajectory(pattern, **options).iloc[-1]
    return pooled[["assayed", "carrying", "supporting", "reverse"]].tolist()


def test_an_allele_is_counted_apart_from_its_gene(graph):
    assert (
        counts(graph, "KRAS G12C > TP53")
        == counts(graph, "kras p.gly12cys > TP53")
        == [36, 12, 12, 0]
    )
    assert counts(graph, "KRAS G12D > TP53") == [36, 12, 0, 12]
    codon, gene = (
        graph.trajectory(f"{name} > TP53", studies="reads") for name in ("KRAS G12", "KRAS")
    )
    assert codon.equals(gene)
    assert "trees gave no protein changes" in " ".join(
        graph.trajectory("KRAS G12C > TP53").attrs["notes"]
    )


def test_two_alleles_of_one_gene_have_their_own_times(graph):
    assert counts(graph, "EGFR L858R > EGFR T790M") == [36, 12, 12, 0]
    assert graph.trajectory("TP53 > EGFR T790M")["status"].iloc[-1] == "one study only"
    earliest, gene = (
        graph.trajectory(f"{name} > TP53").iloc[-1] for name in ("EGFR L858R", "EGFR")
    )
    same = ["carrying", "same_clone", "share_neither", "p_direction"]
    assert earliest[same].tolist() == gene[same].tolist()


def test_a_set_counts_at_its_earliest_hit(graph):
    assert counts(graph, "rtk/ras pathway > TP53 pathway", studies="trees") == [13, 12, 8, 4]
    assert counts(graph, "NRAS > RTK-RAS pathway", studies="trees") == [13, 4, 4, 0]
    carriers = graph.trajectory("RTK-RAS pathway > ATM", patients=True)
    assert carriers["variants"][0]["RTK-RAS pathway"] == ["BRAF", "NRAS"]


def test_mining_and_the_timeline_take_any_level(graph):
    def mined(**options):
        return tuples(
            graph.trajectories(permutations=0, all=True, **options), "pattern", "supporting"
        )

    assert ("RTK-RAS pathway > TP53 pathway", 8) in mined(studies="trees", level="pathway")
    assert ("KRAS G12C > TP53 R175H", 12) in mined(studies="reads", level="allele")
    assert ("KRAS G12C > TP53", 12) in mined(studies="reads", alterations="KRAS G12C")
    order = graph.timeline(studies="reads", alterations=["KRAS G12C", "KRAS G12D", "TP53 pathway"])
    names = [name for name in order["alteration"] if name != "EGFR"]
    assert names == ["KRAS G12C", "TP53 pathway", "KRAS G12D"]


def test_a_workbook_takes_the_sets_as_they_were_mined(graph, tmp_path):
    options = {"studies": "trees", "level": "pathway", "alterations": "KRAS", "permutations": 0}
    graph.workbook(graph.trajectories(**options, all=True), tmp_path / "mined.xlsx")
    book, columns = (
        pd.read_excel(tmp_path / "mined.xlsx", None),
        ("pattern", "carrying", "supporting"),
    )
    assert tuples(book["result"], *columns) == tuples(book["by study"], *columns)


def test_your_own_sets(graph):
    assert "NOSUCH" in cli("sets", "add", "Mine", "nras,kras", "nosuch").stderr
    assert graph.sets().iloc[0].tolist() == ["Mine", "yours", 3, ["KRAS", "NOSUCH", "NRAS"]]
    assert counts(graph, "mine pathway > TP53 pathway", studies="trees") == [13, 8, 8, 0]
    with pytest.raises(InputError, match="--replace"):
        graph.sets.add("MINE", "BRAF")
    graph.sets.drop("mine")
    assert len(cli("sets").stdout.splitlines()) == 12


@pytest.mark.parametrize(
    "pattern, message",
    [
        ("KRAS G13D > TP53", "commonest alleles are G12C, G12D"),
        ("KRAS G12C > KRAS", "overlaps its own allele"),
        ("KRAS G12C > KRAS G12", "overlap"),
        ("RAS pathway > TP53", "There are: Cell-cycle"),
        (f"{ODD} > ATM", "No study has c.35G as a driver"),
    ],
)
def test_refusals(graph, pattern, message):
    with pytest.raises(InputError, match=message):
        graph.trajectory(pattern)


def test_any_name_can_be_quoted(graph):
    assert counts(graph, f"'{ODD}' > \"ATM\"")[1:] == [1, 1, 0]


@pytest.mark.parametrize("seed", range(60))
def test_a_set_stands_as_one_gene_with_all_of_its_hits_would(seed):
    rng = random.Random(seed)
    ancestors = {"0": []}
    for clone in map(str, range(1, 5)):
        parent = rng.choice(list(ancestors))
        ancestors[clone] = [parent, *ancestors[parent]]
    ancestry = [(above, clone, [1]) for clone in ancestors for above in ancestors[clone]]
    clone_of = {name: rng.choice(list(ancestors)) for name in ("A1", "A2", "A3", "B1", "B2", "C")}

    def relations(name_of):
        drivers = [[name_of(n) for n in clone_of if clone_of[n] == clone] for clone in ancestors]
        return relate(Closure("s", "P", [1], list(ancestors), drivers, ancestry, [], []))[0]

    sets = {letter: frozenset(n for n in clone_of if n[0] == letter) for letter in "AB"}
    (found,) = at_earliest_hits(
        [Related("s", "P", list(clone_of), relations(str), False, [])], sets
    )
    assert found.relations.among("ABC") == relations(lambda name: name[0]).among("ABC")


def test_a_larger_set_looks_no_earlier_and_an_early_one_is_found():
    null = pd.DataFrame(levels.trial(seed, lead=0) for seed in range(60))
    assert null["supporting"].sum() > 2 * null["reverse"].sum()
    assert (null["status"] != "no clear direction").mean() <= 0.07
    assert all(levels.trial(seed, lead=0.4)["status"] == "one study only" for seed in range(5))


def test_the_pathways_are_those_of_the_paper(shared):
    reference = pd.read_csv(
        shared / "reference/annotation/pathways_sanchez_vega_2018.tsv", sep="\t"
    )
    expected = {(set_key(name), gene) for name, gene in reference[["Pathway", "Gene"]].values}
    assert {(set_key(name), gene) for name in pathways() for gene in pathways()[name]} == expected
