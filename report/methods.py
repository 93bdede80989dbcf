"""The methods paragraph of a report, worded for the settings that were used."""

from collections.abc import Collection, Mapping
from typing import Any

REFERENCES = {
    "Caravagna et al. 2018": (
        "Detecting repeated cancer evolution from multi-region tumor sequencing data. Nature"
        " Methods 15:707."
    ),
    "Fontana et al. 2023": (
        "Evolutionary signatures of human cancers revealed via genomic analysis of over 35,000"
        " patients. Nature Communications 14."
    ),
    "Langfelder et al. 2008": (
        "Defining clusters from a hierarchical cluster tree: the Dynamic Tree Cut package for R."
        " Bioinformatics 24:719."
    ),
    "Pellegrina and Vandin 2022": (
        "Discovering significant evolutionary trajectories in cancer phylogenies."
        " Bioinformatics 38."
    ),
}
_TREES = {
    "likelihood": (
        "Trees from CCFs were scored by the likelihood that each clone holds its children, with"
        " each patient's own noise."
    ),
    "pigeonhole": "Trees from CCFs had the pigeonhole score (Caravagna et al. 2018).",
    "mutual-information": (
        "Trees from 0/1 data were scored by mutual information (Caravagna et al. 2018)."
    ),
    "least-violation": "Where CCFs fitted no tree, the least-violating trees were kept.",
    "given": "Trees that came with the input were taken as given.",
}


def references_in(text: str) -> dict[str, str]:
    return {short: full for short, full in REFERENCES.items() if short in text}


def loading(sources: Collection[str], scores: Collection[str]) -> str:
    sentences = []
    if "reads" in sources:
        sentences.append(
            "CCFs were derived from read counts and purity, and subclonal mutations were grouped by"
            " a binomial mixture. Two drivers were ordered only if their VAFs differed beyond"
            " sampling error, and twofold where the higher was in a tumour suppressor or the lower"
            " was an indel."
        )
    sentences += [sentence for score, sentence in _TREES.items() if score in scores]
    if "graph" in sources:
        sentences.append("Order graphs were taken as given.")
    return " ".join(sentences)


def revolver(facts: Mapping[str, Any], settings: Mapping[str, Any]) -> str:
    restarts = f"and from {settings['restarts']} random starts" if settings["restarts"] else "only"
    cut = f"into {settings['groups']} groups"
    if not settings["groups"]:
        cut = (
            "by the hybrid dynamic tree cut (Langfelder et al. 2008), with a minimum size of"
            f" {settings['min_group_size']}"
        )
    stability = "Stability was not estimated."
    if facts["resamples"]:
        stability = (
            f"Stability comes from {facts['resamples']:,} resamples that each left out 10% of the"
            " patients."
        )
    return (
        f"REVOLVER (Caravagna et al. 2018) selected a tree for each of {facts['patients']:,}"
        f" patients, on the drivers of at least {settings['min_patients']} patients, with α ="
        f" {settings['alpha']:g}, starting from the best-scoring trees {restarts}. Drivers of one"
        " clone were ordered by the cohort's consensus. Patients were clustered on their"
        f" evolutionary distance by Ward's linkage, cut {cut}. {stability}"
    )


def ascetic(
    facts: Mapping[str, Any], settings: Mapping[str, Any], risk: Mapping[str, Any] | None
) -> str:
    source = (
        f", on the trees that the REVOLVER run {settings['from_run']} selected"
        if settings["from_run"]
        else ""
    )
    resampled = (
        f", averaged over {settings['resamples']} resamples" if settings["resamples"] else ""
    )
    poset = "were ordered more often than the first occurred alone"
    if (facts.get("poset") or settings["poset"]) == "tested":
        poset = "were positively associated and passed a one-sided sign test at 0.05"
    elif "poset" not in facts and not settings["poset"]:
        poset = "passed each part's poset rule"
    sentences = [
        f"ASCETIC (Fontana et al. 2023) ranked the drivers by minimum agony{resampled}{source}."
        f" Among pairs that {poset}, the network with the best {settings['criterion'].upper()} was"
        " found by branch and bound."
    ]
    if "by" in settings:
        sentences.append(f"Each {settings['by'].replace('-', ' ')} was analysed apart.")
    if settings["confidence"]:
        sentences.append(
            f"An arc's confidence is the share of {settings['confidence']} networks, each from 80%"
            " of the patients, that hold"
            f" it{', conditional on the selected trees' if source else ''}."
        )
    if risk:
        sentences.append(
            f"Whether any step predicts {risk['endpoint'].upper()} in {', '.join(risk['studies'])}"
            f" was tested by {risk['permutations']:,} permutations of survival within each study"
            f" (seed {risk['seed']})."
        )
    if risk and risk["cuts"]:
        sentences.append(
            f"Risk came from a lasso Cox model, stratified by study, with λ = {risk['penalty']:.3g}"
            " by 10-fold cross-validation, and was cut at its quartiles."
        )
    return " ".join(sentences)


EVIDENCE = (
    "A patient's relation between two drivers is the one that holds more than half of its candidate"
    " trees' weight. Each person counts once in pooled figures. p tests a pattern against random"
    " placement of each patient's drivers (Pellegrina and Vandin 2022), and p_direction is an exact"
    " one-sided sign test; neither is adjusted for the choice of the commonest trajectories."
    " Studies have Clopper–Pearson intervals, and the pooled share comes from a beta-binomial"
    " model."
)
