"""MAFs with a known truth, whose nuisance is not the likelihood's own.

Every patient has KRAS and TP53. In these scenarios neither is first more often than the other:

    lost        both clonal; TP53 loses its other allele in 90%, and is an indel in 20%
    indel       both clonal and diploid; TP53 is always an indel that reads 25% low
    gained      both clonal; KRAS is gained, up to 8 copies, in half
    tetraploid  both clonal; each came before a doubling in 60%, and TP53 then lost its other allele
    coin        a coin picks which is subclonal in 60%; TP53 loses its other allele in 90%
    misstated   as coin, with a stated purity that is 0.2 too high
    regions     as coin, in three regions with a row for every mutation in each
    private     a coin picks the late one in 40%, in two regions. A late TP53 has no row in the
                second, and a late KRAS is subclonal in both
    spreading   both clonal in two regions; in half, TP53 has lost its other allele in the second
    noisy       as coin, with VAFs three times as scattered as the likelihood assumes

In `KRAS-first` and `TP53-first`, the other is subclonal in 40%, with TP53's losses as in `lost`.
"""

from pathlib import Path

import numpy as np

NULLS = ("lost", "indel", "gained", "tetraploid", "coin", "misstated", "regions", "noisy")
NULLS += ("private", "spreading")
REGIONS = {"regions": 3, "private": 2, "spreading": 2}
HEADER = (
    "Hugo_Symbol Tumor_Sample_Barcode Patient_ID Variant_Classification t_alt_count t_ref_count"
)


def write(scenario: str, seed: int, patients: int, folder: Path, depth: int = 600) -> None:
    rng = np.random.default_rng([seed, *scenario.encode()])
    calls, purities = [HEADER.split()], [["SAMPLE_ID", "PATIENT_ID", "PURITY"]]
    for number in range(patients):
        patient, mutations = f"{scenario}{seed}x{number}", _mutations(scenario, rng)
        for region in range(REGIONS.get(scenario, 1)):
            sample, purity = f"{patient}r{region}", rng.uniform(0.15, 0.9)
            purities.append([sample, patient, f"{min(1, purity + 0.2):.2f}"])
            for gene, (subclonal, mutant, total, is_indel) in mutations.items():
                cells = purity * (rng.uniform(0.1, 0.75) if subclonal else 1)
                if scenario == "private" and gene == "TP53" and subclonal:
                    if region:
                        continue
                    cells = purity
                if scenario == "regions" and subclonal and region and rng.random() < 0.4:
                    cells = 0
                if scenario == "spreading" and not region:
                    mutant, total = 1, 2
                # A driver's own loss or gain is in the cells that carry it.
                changed = purity if scenario == "tetraploid" else cells
                vaf = cells * mutant / (changed * total + 2 * (1 - changed))
                vaf *= 0.75 if is_indel else 1
                concentration = 100 if scenario == "noisy" else 1_000
                if cells:
                    vaf = rng.beta(vaf * concentration, (1 - vaf) * concentration)
                reads = 20 + int(depth * rng.lognormal(-0.1, 0.4))
                alt = rng.binomial(reads, vaf)
                if region or alt >= max(3, 0.02 * reads):
                    effect = "Frame_Shift_Del" if is_indel else "Missense_Mutation"
                    calls.append([gene, sample, patient, effect, alt, reads - alt])
    folder.mkdir(parents=True, exist_ok=True)
    tables = {"calls.maf": calls} | ({"clinical.tsv": purities} if scenario == "misstated" else {})
    for name, rows in tables.items():
        (folder / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def _mutations(scenario: str, rng: np.random.Generator) -> dict[str, list]:
    """By gene: whether it is subclonal, its mutant and total copies, and whether it is an indel."""
    found = {gene: [False, 1, 2, False] for gene in ("KRAS", "TP53")}
    found |= {f"PASS{n}": [rng.random() < 0.35, 1, 2, False] for n in range(rng.poisson(4))}
    if scenario == "indel":
        found["TP53"][3] = True
    elif scenario == "spreading":
        found["TP53"][1:3] = 1 + (rng.random() < 0.5), 2
    elif scenario == "private":
        found[rng.choice(["KRAS", "TP53"])][0] = rng.random() < 0.4
    elif scenario == "gained":
        if rng.random() < 0.5:
            extra = rng.integers(1, 7)
            found["KRAS"][1:3] = 1 + extra, 2 + extra
    elif scenario == "tetraploid":
        for gene, mutation in found.items():
            early = not mutation[0] and rng.random() < 0.6
            mutation[1:3] = 2 if early else 1, 2 if early and gene == "TP53" else 4
    else:
        if rng.random() < 0.9:
            found["TP53"][1:3] = (1, 1) if rng.random() < 0.6 else (2, 2)
        found["TP53"][3] = rng.random() < 0.2
    if scenario in ("coin", "misstated", "regions", "noisy") and rng.random() < 0.6:
        found[rng.choice(["KRAS", "TP53"])][0] = True
    if scenario.endswith("-first") and rng.random() < 0.4:
        found["TP53" if scenario == "KRAS-first" else "KRAS"][0] = True
    return found
