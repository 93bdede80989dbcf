"""Do single cells give the true relations despite dropout? Prints the tables of single-cells.md."""

import csv
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from evotrail.analytics.simulate.progression import several_samples
from evotrail.analytics.trees.build import build_trees
from evotrail.loaders.formats import revolver
from evotrail.loaders.options import LoadOptions
from evotrail.loaders.reading import read_input
from evotrail.loaders.writing import write_tsv
from evotrail.model.relations import AFTER, APART, BEFORE, SAME, UNCERTAIN, Closure, relate
from evotrail.model.study import GERMLINE_PARENT, Patient, Sample, Study, Variant

SHARED = Path("../shared/data")
PATIENTS = 100
Lineages = dict[str, frozenset[str]]  # by variant, all that its clone carries
Truth = dict[str, Lineages]  # by patient


@dataclass(frozen=True)
class Assay:
    cells: int
    dropout: tuple[float, float] = (0.1, 0.1)  # each variant's is drawn from this range
    false_calls: float = 0.01
    doublets: float = 0.0
    zygosity: bool = True  # losing the other allele gives a homozygous call
    least_cells: int = 1  # rarer genotypes are not listed
    counted: bool = True  # False: REVOLVER's layout, with a column for each cell


ASSAYS = {
    "3,000 cells, counted": Assay(3000),
    "300 cells, counted": Assay(300),
    "3,000 cells, genotypes of 10 cells or more": Assay(3000, least_cells=10),
    "3,000 cells, 5% doublets, genotypes of 10 cells or more": Assay(
        3000, doublets=0.05, least_cells=10
    ),
    "3,000 cells, dropout 2–30% by variant": Assay(3000, (0.02, 0.3)),
    "the same, without zygosity": Assay(3000, (0.02, 0.3), zygosity=False),
    "100 cells in columns": Assay(100, counted=False),
    "25 cells in columns": Assay(25, counted=False),
    "the same, dropout 2–30% by variant": Assay(25, (0.02, 0.3), counted=False),
}


def built(path: Path, tree_score: str = "likelihood") -> Study:
    study = read_input(path, LoadOptions()).study
    build_trees(study, tree_score, 100)
    return study


def relations_of(patient: Patient, name=lambda variant: variant.alteration) -> dict:
    """By ordered pair of placed variants, under the names that `name` gives them."""
    ids = [clone.id for clone in patient.clones]
    ranks = defaultdict(list)
    for rank, tree in enumerate(patient.trees, 1):
        for clone, above in enumerate(tree.parents):
            while above != GERMLINE_PARENT:
                ranks[ids[above], ids[clone]].append(rank)
                above = tree.parents[above]
    members = [[name(v) for v in patient.variants if v.clone == clone] for clone in ids]
    ancestry = [(*pair, trees) for pair, trees in ranks.items()]
    weights = [tree.weight for tree in patient.trees]
    found, _ = relate(Closure("", patient.id, weights, ids, members, ancestry, [], []))
    places = list(enumerate(found.placed))
    return {(a, b): found.at(i, j) for i, a in places for j, b in places}


def true_relation(lineages: Lineages, a: str, b: str) -> str:
    return [[APART, AFTER], [BEFORE, SAME]][a in lineages[b]][b in lineages[a]]


def from_the_command(folder: Path, patients: int, noise: float, seed: int) -> tuple[Path, Truth]:
    """What `evotrail simulate --design cells --dropout 0.1` writes."""
    cohort, edges = several_samples(patients, 25, False, noise, 0.1, seed, seed)
    parents = {child: parent for parent, child in edges}

    def path_to(gene: str) -> list[str]:
        return [*path_to(parents[gene]), gene] if gene in parents else [gene]

    truth = {}
    for patient in cohort:
        root = path_to(max(patient.variants, key=lambda variant: sum(variant.ccf)).alteration)[0]
        paths = [path_to(variant.alteration) for variant in patient.variants]
        truth[patient.id] = {path[-1]: frozenset(path) for path in paths if path[0] == root}
    revolver.write(folder / "cells.tsv", cohort, trunk="")
    return folder / "cells.tsv", truth


def from_an_assay(folder: Path, patients: int, assay: Assay, seed: int) -> tuple[Path, Truth]:
    """Random trees of 2 to 5 clones of 1 or 2 variants, mixed at random with normal cells."""
    rng = np.random.default_rng(seed)
    truth, rows, cohort = {}, [], []
    for patient in (f"P{number}" for number in range(patients)):
        clones, lineages = [frozenset()], {}
        unused = [f"V{number}" for number in rng.permutation(10)]
        for number in range(rng.integers(2, 6)):
            arising = [unused.pop() for _ in range(rng.integers(1, 3))]
            clones.append(clones[rng.integers(1, number + 1) if number else 0].union(arising))
            lineages |= dict.fromkeys(arising, clones[-1])
        names = sorted(lineages)
        carries = np.array([[name in clone for name in names] for clone in clones])
        calls = _calls(carries, assay, rng)
        truth[patient] = {name: lineages[name] for name in np.array(names)[calls.any(axis=0)]}
        for genotype, cells in Counter(map(tuple, calls.tolist())).items():
            if cells >= assay.least_cells:
                rows.append([patient, ";".join(names), "_".join(map(str, genotype)), cells])
        if not assay.counted:
            shown = zip(names, (calls > 0).T.astype(float).tolist(), strict=True)
            variants = [Variant(name, "", True, ccf=tuple(row)) for name, row in shown]
            samples = [Sample(f"C{number}") for number in range(assay.cells)]
            cohort.append(Patient(patient, "binary", samples, variants))
    if assay.counted:
        write_tsv(folder / "cells.tsv", ["sample", "variants", "genotype", "cells"], rows)
    else:
        revolver.write(folder / "cells.tsv", cohort, trunk="")
    return folder / "cells.tsv", truth


def _calls(carries: np.ndarray, assay: Assay, rng: np.random.Generator) -> np.ndarray:
    sizes = rng.dirichlet(np.ones(len(carries)))
    carried, second = carries[rng.choice(len(carries), (2, assay.cells), p=sizes)]
    carried |= second & (rng.random((assay.cells, 1)) < assay.doublets)
    dropout = rng.uniform(*assay.dropout, carries.shape[1])
    luck = rng.random(carried.shape)
    homozygous = assay.zygosity & (luck > 1 - dropout)
    return np.where(carried, (luck >= dropout) * (1 + homozygous), luck < assay.false_calls)


def measure(path: Path, truth: Truth, tree_score: str = "likelihood") -> dict[str, float]:
    """Shares of the pairs of each true relation. An unplaced variant's pairs are uncertain."""
    calls = defaultdict(Counter)
    spurious = Counter()
    for patient in built(path, tree_score).patients:
        found, lineages = relations_of(patient), truth[patient.id]
        for a, b in combinations(lineages, 2):
            if true_relation(lineages, a, b) == AFTER:
                a, b = b, a
            calls[true_relation(lineages, a, b)][found.get((a, b), UNCERTAIN)] += 1
        spurious.update(bool(v.clone) for v in patient.variants if v.alteration not in lineages)

    def share(true: str, *called: str) -> float:
        return sum(calls[true][each] for each in called) / (calls[true].total() or np.nan)

    return {
        "nested pairs": calls[BEFORE].total(),
        "found": share(BEFORE, BEFORE),
        "reversed": share(BEFORE, AFTER),
        "branched": share(BEFORE, APART),
        "branches found": share(APART, APART),
        "branches ordered": share(APART, BEFORE, AFTER),
        "one clone ordered": share(SAME, BEFORE, AFTER),
        "one clone branched": share(SAME, APART),
        "false variants placed": spurious[True] / (spurious.total() or np.nan),
    }


def simulated() -> Iterator[tuple[str, dict[str, float]]]:
    with TemporaryDirectory() as scratch:
        for noise in (0, 0.01, 0.05):
            cohort = from_the_command(Path(scratch), PATIENTS, noise, seed=1)
            yield f"simulate --design cells --noise {noise}", measure(*cohort)
            yield "the same, by mutual information", measure(*cohort, "pigeonhole")
        for name, assay in ASSAYS.items():
            yield name, measure(*from_an_assay(Path(scratch), PATIENTS, assay, seed=1))


def npm1_and_flt3(study: Study) -> dict[str, str]:
    both = (p for p in study.patients if {"NPM1", "FLT3"} <= p.drivers())
    return {p.id: relations_of(p).get(("NPM1", "FLT3"), UNCERTAIN) for p in both}


def agreement(study: Study, shared: Path) -> pd.DataFrame:
    """Pairs of variants by their relation in the MSK trees (rows) and here (columns).

    A tree's number is that of a subject in the phenotype table, or up to 2 higher. Of those
    subjects' samples it takes the one with which it shares the most variants, if they are at least
    two and more than half of the sample's.
    """
    with (shared / "aml-miles-clones/pheno_updated.csv").open(encoding="utf-8-sig") as file:
        subjects = {sample: int(number) for number, sample, *_ in list(csv.reader(file))[1:]}
    edges = pd.read_csv(shared / "aml-schwede-trees/edges.tsv", sep="\t")
    counts, people = Counter(), []
    for name, tree in edges[edges["site"] == "MSK"].groupby("patient"):
        parents = dict(zip(tree["node"], tree["parent"], strict=True))
        labels = dict(zip(tree["node"], tree["label"], strict=True))
        samples = [p for p in study.patients if int(name[1:]) - subjects.get(p.id, -9) in (0, 1, 2)]
        matches = [(p, _matched(p, labels)) for p in samples]
        matches = [(p, nodes) for p, nodes in matches if len(nodes) > len(p.variants) / 2]
        patient, nodes = max(matches, key=lambda match: len(match[1]), default=(None, {}))
        if len(nodes) < 2:
            continue
        people.append(subjects[patient.id])
        lineages = {}
        for variant, node in nodes.items():
            path = [node]
            while path[-1] in parents:
                path.append(parents[path[-1]])
            lineages[variant] = frozenset(other for other in nodes if nodes[other] in path)
        found = relations_of(patient, lambda variant: variant.variant)
        for a, b in combinations(nodes, 2):
            if true_relation(lineages, a, b) == AFTER:
                a, b = b, a
            counts[true_relation(lineages, a, b), found.get((a, b), UNCERTAIN)] += 1
    table = pd.Series(counts).unstack(fill_value=0)
    return table.rename_axis(f"{len(people)} trees of {len(set(people))} subjects")


def _matched(patient: Patient, labels: dict[int, str]) -> dict[str, int]:
    """By gene and protein change; else by gene, if each side has one variant of it left.

    The second rule is needed because the two studies number some genes by different isoforms.
    """

    def key(gene: str, change: str) -> tuple[str, str]:
        return gene, "ITD" if re.search("INS|ITD", change) else change.replace("*", "X")

    ours = {v.variant: key(v.alteration, v.protein or v.variant) for v in patient.variants}
    theirs = {node: key(*re.split("[-:_]", label, maxsplit=1)) for node, label in labels.items()}
    matched = {}
    for length in (2, 1):
        for wanted in sorted({each[:length] for each in ours.values()}):
            variants = [name for name in ours if ours[name][:length] == wanted]
            nodes = [node for node in theirs if theirs[node][:length] == wanted]
            if len(variants) == len(nodes) == 1:
                matched[variants[0]] = nodes[0]
                del ours[variants[0]], theirs[nodes[0]]
    return matched


def real(shared: Path) -> None:
    for tree_score in ("pigeonhole", "likelihood"):
        start = time.process_time()
        study = built(shared / "aml-miles-clones", tree_score)
        print(f"\n--tree-score {tree_score}: {time.process_time() - start:.1f} s")
        print("NPM1 to FLT3:", npm1_and_flt3(study))
        print(agreement(study, shared))


if __name__ == "__main__":
    if SHARED.exists():
        real(SHARED)
    for name, shares in simulated():
        print(f"{name}:", ", ".join(f"{what} {round(share, 3)}" for what, share in shares.items()))
