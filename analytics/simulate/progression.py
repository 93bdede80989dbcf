"""The ASCETIC paper's two settings: single biopsies from a DAG, and several samples from trees."""

import random
from collections.abc import Callable
from itertools import combinations

from evotrail.model.choices import ParentRule, choose
from evotrail.model.names import Edge
from evotrail.model.study import Patient, Sample, Variant

DENSITY = 0.4
RULES: dict[ParentRule, Callable[[list[bool]], bool]] = {
    ParentRule.AND: all,
    ParentRule.OR: any,
    ParentRule.XOR: lambda states: sum(states) == 1,
}
TREES, TREE_SIZE, OVERLAP = 3, 5, 2
CCF_NOISE = 0.05


def gene_names(count: int) -> list[str]:
    return [f"SIM{number:02}" for number in range(1, count + 1)]


def random_dag(genes: int, rng: random.Random) -> tuple[list[str], list[Edge]]:
    """A connected DAG, and an order that fits it."""
    order = rng.sample(gene_names(genes), genes)
    edges = {(rng.choice(order[:place]), gene) for place, gene in enumerate(order) if place}
    others = [edge for edge in combinations(order, 2) if edge not in edges]
    wanted = max(0, round(DENSITY * genes * (genes - 1) / 2) - len(edges))
    return order, sorted([*edges, *rng.sample(others, wanted)])


def single_biopsies(
    patients: int, genes: int, rule: str, noise: float, seed: int, truth_seed: int
) -> tuple[dict[str, dict[str, float]], list[Edge]]:
    """Each patient's CCFs, and the true edges. `noise` is the share of entries set at random."""
    is_enabled = RULES[choose(ParentRule, rule, "--rule")]
    truth = random.Random(f"dag {truth_seed}")
    order, edges = random_dag(genes, truth)
    chance = {gene: truth.uniform(0.5, 0.9) for gene in order}
    parents = {gene: [a for a, b in edges if b == gene] for gene in order}
    rng = random.Random(f"biopsies {seed}")
    cohort = {}
    for number in range(1, patients + 1):
        times: dict[str, float] = {}
        for gene in order:
            states = [parent in times for parent in parents[gene]]
            if (not states or is_enabled(states)) and rng.random() < chance[gene]:
                enabled_at = max((times.get(parent, 0) for parent in parents[gene]), default=0)
                times[gene] = enabled_at + rng.expovariate(1)
        ccfs = _falling_ccfs(times, rng)
        for gene in order:
            if rng.random() < noise:
                ccfs[gene] = ccfs.get(gene) or rng.uniform(0.05, 1)
                if rng.random() >= 0.5:
                    ccfs[gene] *= 0
        cohort[f"SIM{seed}-{number:06}"] = {g: round(ccfs.get(g, 0), 4) for g in sorted(order)}
    return cohort, edges


def _falling_ccfs(times: dict[str, float], rng: random.Random) -> dict[str, float]:
    """The earlier a gene arose, the higher its CCF, but for noise."""
    falling = sorted((rng.uniform(0.05, 1) for _ in times), reverse=True)
    earliest_first = sorted(times, key=times.__getitem__)
    return {
        gene: min(1, max(0.01, rng.gauss(ccf, CCF_NOISE)))
        for gene, ccf in zip(earliest_first, falling, strict=True)
    }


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
    stride = TREE_SIZE - OVERLAP if overlap else TREE_SIZE
    genes = gene_names(stride * (TREES - 1) + TREE_SIZE)
    truth.shuffle(genes)
    lineages, edges = [], set()
    for tree in range(TREES):
        members = genes[tree * stride :][:TREE_SIZE]
        paths = [members[:1]]
        for gene in members[1:]:
            paths.append([*truth.choice(paths), gene])
            edges.add((paths[-1][-2], gene))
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
    return cohort, sorted(edges)
