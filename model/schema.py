"""The graph's labels, relationships and properties, declared once.

A patient's or a sample's other properties are the user's clinical values. So each property of ours
says in which format it came, and a migration moves a column of that name out of its way.
"""

from collections.abc import Collection
from typing import NamedTuple

from evotrail.model.names import column_name

FORMAT = 5  # of graphs, and so of backups, and of exports
CLINICAL_PREFIX = "clinical_"


class Element(NamedTuple):
    """A kind of node or relationship."""

    since: dict[str, int]  # for each property, the format that brought it
    has_clinical: bool = False


def _element(*properties_by_format: str, has_clinical: bool = False) -> Element:
    """The first text lists the properties of format 1, and each next one what a format added."""
    since = {
        name: number
        for number, names in enumerate(properties_by_format, 1)
        for name in names.split()
    }
    return Element(since, has_clinical)


_HIT = (
    "variant effect protein ccf alt_reads ref_reads copies original seen_in",
    "unassayed_in",
    "copies_stated",
    "major minor mutant_copies",
)
_PLACED_HIT = (*_HIT[:3], f"{_HIT[3]} epoch")
_POSET_EDGE = ("run patients reverse tied carrying p confidence", "", "evidence")

NODES = {
    "Study": _element(
        "id cancer_type patients samples options left_out hash", "", "", "", "cancer_types"
    ),
    "Patient": _element(
        "study id samples duplicate sequenced single_biopsy source tree_score trees_proven "
        "placed relations hash fingerprint",
        "_format",
        "order_weights purity_weights",
        "hypermutated",
        "cancer_type",
        has_clinical=True,
    ),
    "Sample": _element(
        "id purity stated_purity estimated_purity",
        "",
        "cells",
        "doubled segments_fit",
        has_clinical=True,
    ),
    "Segment": _element("", "", "", "chromosome start end copies major minor log_ratio subclonal"),
    "Clone": _element("id ccf trunk", "derived"),
    "Tree": _element("rank score weight"),
    "Panel": _element("study name"),
    "Assay": _element("panels patients"),
    "Alteration": _element("name kind", "region"),
    "Gene": _element("symbol"),
    "Order": _element("before after"),
    "Germline": _element("name"),
    "Run": _element(
        "name method parameters seed version studies input_hashes stale patients "
        "objective converged resamples drivers dendrogram dendrogram_leaves "
        "poset score conditional_on",
        "",
        "",
        "permutations subgroups_p",
    ),
    "Fit": _element(
        "study patient group rank reason risk clones parents drivers driver_clones truncal "
        "tree_from tree_to edge_from edge_to edge_evidence profile resampled_groups"
    ),
    "Group": _element("group patients stability trajectories", "", "", "p"),
    "RiskModel": _element(
        "endpoint studies seed permutations p concordance penalty step_from step_to "
        "coefficients cuts stale",
        "",
        "",
        "adjusted_for concordance_of_genes p_beyond_genes",
    ),
    "Signature": _element(
        "group patients events median_months prevalences description", "", "", "hazard_ratio"
    ),
    "GeneSet": _element("", "", "", "", "name genes"),
    "MatchRule": _element("studies patient same"),
    "EvotrailGraph": _element("id format version purging", "migrating writes"),
}
RELATIONSHIPS = {
    "HAS_PATIENT": _element(),
    "HAS_SAMPLE": _element(),
    "HAS_ALTERATION": _element(
        "variants clonal unordered place", "", "reading precedes posteriors", "epoch timing"
    ),
    "OF_GENE": _element(),
    "HAS_ORDER": _element("support", "", "", "evidence"),
    "HAS_SEGMENT": _element(),
    "ASSAYED_WITH": _element(),
    "COVERS": _element(),
    "HAS_PANEL": _element(),
    "HAS_ASSAY": _element(),
    "SAME_PERSON_AS": _element("evidence"),
    "HAS_CLONE": _element(),
    "CARRIES": _element(*_PLACED_HIT),
    "CARRIES_PASSENGER": _element(*_PLACED_HIT),
    "HAS_UNPLACED": _element(f"{_HIT[0]} driver", *_HIT[1:]),
    "HAS_TREE": _element(),
    "PARENT_OF": _element("support"),
    "CANDIDATE_PARENT_OF": _element("trees"),
    "CANDIDATE_ANCESTOR_OF": _element("trees support"),
    "GIVEN_BEFORE": _element(),
    "USED": _element(),
    "HAS_FIT": _element(),
    "OF": _element(),
    "SELECTED": _element(),
    "HAS_GROUP": _element(),
    "PRECEDES": _element(
        f"{_POSET_EDGE[0]} observed transferred stability",
        *_POSET_EDGE[1:],
        "expected fdr supported",
    ),
    "MAY_PRECEDE": _element(*_POSET_EDGE),
    "RANKS": _element("rank patients assayed proven"),
    "HAS_RISK_MODEL": _element(),
    "HAS_SIGNATURE": _element(),
    "HAS_PART": _element("label"),
}


def properties_of(element: str) -> Collection[str]:
    """Of a label or a type of relationship: ours, not the user's."""
    return (NODES.get(element) or RELATIONSHIPS[element]).since.keys()


def reserved_names(after_format: int = 0) -> set[str]:
    """The names that no clinical column may have: all, or those that came after a format.

    A sample's values go to its patient too, so both labels reserve the same names.
    """
    return {
        name
        for element in NODES.values()
        if element.has_clinical
        for name, since in element.since.items()
        if since > after_format
    }


def clinical_property(heading: str) -> str:
    """The property that holds a clinical column.

    >>> clinical_property("Overall Stage"), clinical_property("PURITY")
    ('overall_stage', 'clinical_purity')
    """
    name = column_name(heading)
    return CLINICAL_PREFIX + name if name in reserved_names() else name


def clinical_renames(columns: Collection[str], written_in_format: int) -> dict[str, str]:
    """New names for those of a study's older clinical columns that we have since reserved."""
    renames = {}
    for column in sorted(reserved_names(written_in_format).intersection(columns)):
        renames[column] = CLINICAL_PREFIX + column
        while renames[column] in columns:
            renames[column] = CLINICAL_PREFIX + renames[column]
    return renames
