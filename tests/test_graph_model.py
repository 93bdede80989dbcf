"""The schema, docs/graph-model.md and the stored graph say the same."""

import re
from collections import defaultdict
from pathlib import Path

import pytest

from evotrail.model import schema
from tests import every_kind
from tests.helpers import write, write_timed

PAGE = (Path(__file__).parents[1] / "docs/graph-model.md").read_text()
DECLARED = {
    name: set(element.since) for name, element in (schema.NODES | schema.RELATIONSHIPS).items()
}
ONLY_DURING_A_MIGRATION = {"_format", "migrating"}
CLINICAL = {"ploidy", "wgd", "sex", "os_months", "os_status", "os_event"}
CLINICAL |= {"clinical_purity", "gene_panel"}


def test_the_page_lists_what_is_declared():
    listed = defaultdict(set)
    diagrams = "".join(re.findall(r"(?ms)^```\n(.*?)^```", PAGE))
    for names, properties in re.findall(r"[(\[]:([\w|]+)(?: \{([^}]*)\})?[)\]]", diagrams):
        for name in names.split("|"):
            listed[name] |= set(re.findall(r"[\w.]+", properties)) - {"...clinical"}
    assert listed == DECLARED


@pytest.fixture(scope="module")
def stored(module_db, tmp_path_factory):
    db, folder = module_db, tmp_path_factory.mktemp("inputs")
    every_kind.write_inputs(folder)
    every_kind.fill(db, folder)
    # A hit with every property, as a placed driver, a passenger and an unplaced driver.
    header = "Tumor_Sample_Barcode Patient_ID Hugo_Symbol Variant_Classification HGVSp_Short"
    rows = [
        f"{sample} P {gene} {effect} p.A{place}T {alt} 100"
        for place, (gene, effect, alt, samples) in enumerate(
            [
                ("KRAS", "Missense_Mutation", 60, "ab"),
                ("TTN", "Missense_Mutation", 60, "a"),
                ("MUC16", "Missense_Mutation", 60, "a"),
                ("MLL3", "Missense_Mutation", 4, "a"),
                ("MLL2", "Silent", 4, "a"),
                ("MLL", "Missense_Mutation", 60, "a"),
            ]
        )
        for sample in samples
    ]
    write(folder / "hits", "data_mutations.txt", f"{header} t_alt_count t_ref_count", *rows)
    write(folder / "hits", "data_clinical_sample.txt", "SAMPLE_ID GENE_PANEL", "a WES", "b SMALL")
    write(folder / "hits", "data_gene_panel_SMALL.txt", "stable_id: SMALL", "gene_list: KRAS")
    db.load(folder / "hits", "hits")
    stated = [
        "SAMPLE_ID GENE_ID REF_COUNT ALT_COUNT",
        "S KRAS 60 40",
        "S DNMT3A 95 5",
        "S TTN 60 40",
    ]
    drivers = write(folder, "drivers.txt", "KRAS", "DNMT3A")
    db.load(write(folder, "stated.tsv", *stated), "stated", drivers=drivers)
    counted = ["sample variants genotype cells", "P KRAS.p.G12D 0 9", "P KRAS.p.G12D 1 80"]
    db.load(write(folder, "genotypes.tsv", *counted), "genotypes")
    timed = write_timed(folder / "timed")
    with (timed / "calls.maf").open("a") as calls:  # a passenger, and a call that is no tumour's
        calls.write("Y\tT\t1\t600\t160\t240\t0.8\tTRUE\nDNMT3A\tT\t1\t700\t20\t380\t0.8\tTRUE\n")
    write(timed, "more.seg", "ID chrom loc.start loc.end seg.mean subclonal", "U 1 1 900 0.1 1")
    db.load(timed, "timed", drivers=write(folder, "z.txt", "Z", "DNMT3A"))
    db.load(timed / "more.seg", "ratios")
    db.sets.add("mine", "KRAS")
    found = db.query(
        """MATCH (n) UNWIND labels(n) AS name RETURN DISTINCT name, keys(n) AS properties
           UNION MATCH ()-[e]->() RETURN DISTINCT type(e) AS name, keys(e) AS properties"""
    )
    properties = defaultdict(set)
    for name, keys in found.values:
        properties[name].update(keys)
    del properties["Evotrail"], properties["EvotrailPart"]  # they only mark our nodes
    return properties


def test_the_graph_stores_what_is_declared(stored):
    ours = {
        name: properties - CLINICAL if name in ("Patient", "Sample") else properties
        for name, properties in stored.items()
    }
    assert ours == {name: names - ONLY_DURING_A_MIGRATION for name, names in DECLARED.items()}


def test_dropping_everything_leaves_nothing(stored, module_db):
    for study in module_db.studies()["study"]:
        module_db.drop(study=study)
    module_db.sets.drop("mine")
    while len(runs := module_db.runs()):
        module_db.drop(run=runs["run"][0])
    assert module_db.query("MATCH (n:!EvotrailGraph) RETURN n").empty
