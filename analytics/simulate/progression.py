"""The ASCETIC paper's two settings: single biopsies from a DAG, and several samples from trees."""

import random
from collections.abc import Callable
from itertools import combinations

from evotrail.model.errors import require
from evotrail.model.names import Edge
from evotrail.model.study import Patient, Sample, Variant

DENSITY = 0.4
RULES: dict[str, Callable[[list[bool]], bool]] = {
    "and": all,
    "or": any,
    "xor": lambda states: sum(states) == 1,
}
TREES, TREE_SIZE, OVERLAP = 3, 5, 2
CCF_NOISE = 0.05


def gene_names(count: int) -> list[str]:
    return [f"SIM{number:02}" for number in range(1, count + 1)]


def random_dag(genes: int, rng: random.Random) -> tuple[list[str], list[Edge]]:
    """A connected DAG, and an order that fits it."""
    order = rng.sample(gene_names(genes), genes)
    arcs = {(rng.choice(order[:place]), gene) for place, gene in enumerate(order) if place}
    others = [pair for pair in combinations(order, 2) if pair not in arcs]
    wanted = max(0, round(DENSITY * genes * (genes - 1) / 2) - len(arcs))
    return order, sorted([*arcs, *rng.sample(others, wanted)])


def single_biopsies(
    patients: int, genes: int, rule: str, noise: float, seed: int, truth_seed: int
) -> tuple[dict[str, dict[str, float]], list[Edge]]:
    """Each patient's CCFs, and the true arcs. `noise` is the share of entries set at random."""
    require(rule in RULES, f"--rule must be {', '.join(RULES)}.")
    truth = random.Random(f"dag {truth_seed}")
    order, arcs = random_dag(genes, truth)
    chance = {gene: truth.uniform(0.5, 0.9) for gene in order}
    parents = {gene: [a for a, b in arcs if b == gene] for gene in order}
    rng = random.Random(f"biopsies {seed}")
    cohort = {}
    for number in range(1, patients + 1):
        times: dict[str, float] = {}
        for gene in order:
            states = [parent in times for parent in parents[gene]]
            if (not states or RULES[rule](states)) and rng.random() < chance[gene]:
                times[gene] = max(
                    (times.get(p, 0) for p in parents[gene]), default=0
                ) + rng.expovariate(1)
        falling = sorted((rng.uniform(0.05, 1) for _ in times), reverse=True)
        ccfs = dict(zip(sorted(times, key=times.__getitem__), falling, strict=True))
        ccfs = {gene: min(1, max(0.01, rng.gauss(ccf, CCF_NOISE))) for gene, ccf in ccfs.items()}
        for gene in order:
            if rng.random() < noise:
                ccfs[gene] = (ccfs.get(gene) or rng.uniform(0.05, 1)) * (rng.random() < 0.5)
        cohort[f"SIM{seed}-{number:06}"] = {g: round(ccfs.get(g, 0), 4) for g in sorted(order)}
    return cohort, arcs


def several_samples(
    patients: int,
    samples: int,
    overlap: bool,
    noise: float,
    dropout: float,
    seed: int,
    truth_seed: int,
) -> tuple[list[Patient], list[Edge]]:
    """Each patient follows one of three trees, and each sample or cell is one lineage of it."""
    truth = random.Random(f"trees {truth_seed}")
    stride = TREE_SIZE - OVERLAP * overlap
    genes = gene_names(stride * (TREES - 1) + TREE_SIZE)
    truth.shuffle(genes)
    lineages, arcs = [], set()
    for tree in range(TREES):
        own = genes[tree * stride :][:TREE_SIZE]
        paths = [own[:1]]
        for gene in own[1:]:
            paths.append([*truth.choice(paths), gene])
            arcs.add((paths[-1][-2], gene))
        lineages.append(paths)

    rng = random.Random(f"samples {seed}")
    cohort = []
    for number in range(1, patients + 1):
        drawn = rng.choices(rng.choice(lineages), k=samples)
        calls = {
            gene: tuple(
                float(rng.random() < (1 - dropout if gene in path else noise)) for path in drawn
            )
            for gene in sorted(genes)
        }
        variants = [Variant(gene, "", True, ccf=seen) for gene, seen in calls.items() if any(seen)]
        names = [Sample(f"S{n}") for n in range(1, samples + 1)]
        cohort.append(Patient(f"SIM{seed}-{number:06}", "binary", names, variants))
    return cohort, sorted(arcs)
