"""The methods paragraph of a report, worded for the settings that were used."""

from collections.abc import Collection

from evotrail.model.choices import Poset
from evotrail.model.runs import RevolverFacts, RiskModel
from evotrail.model.settings import AsceticSettings, RevolverSettings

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
    "Strona et al. 2014": (
        "A fast and unbiased procedure to randomize ecological binary matrices with fixed row and"
        " column totals. Nature Communications 5:4114."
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
    "cell-likelihood": (
        "Trees from single cells were scored by a likelihood with each patient's own rates of"
        " dropout and false calls."
    ),
    "least-violation": "Where CCFs fitted no tree, the least-violating trees were kept.",
    "given": "Trees that came with the input were taken as given.",
}


def references_in(text: str) -> dict[str, str]:
    return {short: full for short, full in REFERENCES.items() if short in text}


def loading(
    sources: Collection[str], scores: Collection[str], from_reads: bool, timed: bool
) -> str:
    sentences = []
    if from_reads:
        sentences.append(
            "Where the input gave read counts or CCFs and no clones, one beta-binomial likelihood"
            " was summed over purity, copy state and cell fraction. A driver was before another if"
            " the posterior that it alone was clonal passed 0.7, or if the trees of the subclones"
            " said so with that weight and their VAFs differed twofold."
        )
    if timed:
        sentences.append(
            "With allele-specific copy number, a clonal mutation on two copies or more came before"
            " the genome doubling or its arm's gain, and one on a single copy of gained alleles"
            " after it, at a posterior above 0.7. Such orders were tested against the same tumours'"
            " passengers in the same copy states, and an arm's loss against the other lost arms."
        )
    sentences += [sentence for score, sentence in _TREES.items() if score in scores]
    if "graph" in sources:
        sentences.append("Order graphs were taken as given.")
    return " ".join(sentences)


def revolver(settings: RevolverSettings, facts: RevolverFacts | None) -> str:
    """A run in parts has no facts of its own."""
    restarts = f"and from {settings.restarts} random starts" if settings.restarts else "only"
    cut = f"into {settings.groups} groups"
    if not settings.groups:
        cut = (
            "by the hybrid dynamic tree cut (Langfelder et al. 2008), with a minimum size of"
            f" {settings.min_group_size}"
        )
    whom = f"each of {facts.patients:,} patients" if facts else "each patient"
    text = (
        f"REVOLVER (Caravagna et al. 2018) selected a tree for {whom}, on the drivers of at least"
        f" {settings.min_patients} patients, with α = {settings.alpha:g}, starting from the"
        f" best-scoring trees {restarts}. Drivers of one clone were ordered by the cohort's"
        " consensus. Patients were clustered on their evolutionary distance by Ward's linkage, cut"
        f" {cut}."
    )
    if not settings.published:
        text += (
            " An order was transferred only in the direction that more patients showed. Groups"
            " were tested against independent drivers, keeping each patient's number of drivers"
            " and each driver's number of patients (Strona et al. 2014)."
        )
    if facts is None:
        return text
    if facts.permutations:
        text += (
            f" An edge's false discovery rate comes from {facts.permutations:,} fits with the"
            " drivers shuffled within each patient; below 5%, the edge is supported."
        )
    if not facts.resamples:
        return f"{text} Stability was not estimated."
    return (
        f"{text} Stability comes from {facts.resamples:,} resamples that each left out 10% of the"
        " patients."
    )


_POSET_RULES = {
    Poset.PUBLISHED: "were ordered more often than the first occurred alone",
    Poset.TESTED: (
        "were positively associated, and had either a direction at a false discovery rate of 0.05"
        " or, with none against it, a later gene that seldom occurred alone"
    ),
    None: "passed each part's poset rule",
}


def ascetic(settings: AsceticSettings, risk: RiskModel | None) -> str:
    ranking = "ranked the drivers by minimum agony"
    if settings.resamples:
        ranking += f", averaged over {settings.resamples} resamples"
    if settings.from_run:
        ranking += f", on the trees that the REVOLVER run {settings.from_run} selected"
    if settings.published:
        ranking += ", with a single biopsy ordered by its raw CCFs as in the paper"
    sentences = [
        f"ASCETIC (Fontana et al. 2023) {ranking}. Among pairs that {_POSET_RULES[settings.poset]},"
        f" the network with the best {settings.criterion.upper()} was found by branch and bound."
    ]
    if settings.confidence:
        condition = ", conditional on the selected trees" if settings.from_run else ""
        sentences.append(
            f"An edge's confidence is the share of {settings.confidence} networks, each from 80%"
            f" of the patients, that hold it{condition}."
        )
    if risk:
        within, allowing = "study", ""
        if risk.adjusted_for is not None:
            within = "study and cancer type"
            allowing = f", allowing for {', '.join(['the number of drivers', *risk.adjusted_for])}"
        sentences.append(
            f"Whether any step predicts {risk.endpoint.upper()} in {', '.join(risk.studies)} was"
            f" tested by {risk.permutations:,} permutations of survival within each {within}"
            f"{allowing} (seed {risk.seed})."
        )
    if risk and risk.cuts:
        cuts = ", ".join(f"{cut:.3g}" for cut in risk.cuts)
        sentences.append(
            f"Risk came from a lasso Cox model, stratified alike, with λ = {risk.penalty:.3g} by"
            f" 10-fold cross-validation, and was cut at {cuts}"
            f" into {len(risk.cuts) + 1} groups. A cut is a quartile of the risk, or sets apart the"
            " patients with a rare or strong step."
        )
    if risk and risk.cuts and risk.adjusted_for is not None:
        sentences.append("A tiny group, or two that did not differ, were merged.")
    return " ".join(sentences)


EVIDENCE = (
    "A patient's relation between two drivers is the one that holds more than half of its candidate"
    " trees' weight. Each person counts once in pooled figures. p tests a pattern against random"
    " placement of each patient's drivers (Pellegrina and Vandin 2022). p_direction is a two-sided"
    " likelihood-ratio test that each driver is first equally often, on all carriers' reads or"
    " trees, with each gene's copy states fitted in each study and an allowance for model error"
    " in reads (SD 0.25 in log odds); where all orders are certain, it is the exact sign test."
    " The map's statuses are Bonferroni-corrected for its number of rows,"
    " and a row's own table is not. The pooled share comes from a beta-binomial model."
)
