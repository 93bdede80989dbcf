"""What a report found, in the plain sentences that open it."""

from collections.abc import Iterable, Mapping

import pandas as pd

from evotrail.model.errors import plural
from evotrail.model.names import GERMLINE_LABEL
from evotrail.model.runs import RevolverFacts, RiskModel
from evotrail.model.statuses import Status
from evotrail.model.thresholds import SIGNIFICANT

NAMED = 5


def listed(items: Iterable[str]) -> str:
    """
    >>> listed("AB"), listed("ABCDEFG")
    ('A and B', 'A, B, C, D, E and 2 more')
    """
    found = list(items)
    if len(found) > NAMED:
        found[NAMED:] = [f"{len(found) - NAMED:,} more"]
    return " and ".join(filter(None, [", ".join(found[:-1]), *found[-1:]]))


def _edges(edges: pd.DataFrame, count: str) -> str:
    return listed(
        f"{b} first ({plural(n, 'patient')})"
        if a == GERMLINE_LABEL
        else f"{a} before {b} ({plural(n, 'patient')})"
        for a, b, n in edges[["from", "to", count]].values
    )


def of_revolver(edges: pd.DataFrame, subgroups: pd.DataFrame, facts: RevolverFacts) -> list[str]:
    if not facts.permutations:
        first = (
            f"The run has {plural(len(edges), 'edge')}. They were not tested, so none is a finding."
        )
    elif edges["supported"].any():
        supported = edges[edges["supported"]]
        first = (
            f"More patients than chance would give show {_edges(supported, 'observed')}. Any "
            f"other edge is only a hypothesis."
        )
    else:
        first = (
            f"None of the run's {plural(len(edges), 'edge')} is commoner than chance would give."
        )
    if subgroups.empty:
        return [first, "The patients form no subgroups."]
    sizes = listed(f"{size:,}" for size in subgroups["patients"])
    second = f"The patients fall into {plural(len(subgroups), 'group')}, of {sizes}."
    if facts.subgroups_p is None or facts.subgroups_p >= SIGNIFICANT:
        second += " Chance could give such groups."
    return [first, second]


def of_ascetic(edges: pd.DataFrame, ranking: pd.DataFrame) -> list[str]:
    if ranking["rank"].isna().all():
        return ["No patient orders two of the genes, so the run has no ranking and no edge."]
    sentences = []
    shown = edges[edges["evidence"] == "order"]
    if len(shown):
        sentences.append(f"The patients' own orders support {_edges(shown, 'patients')}.")
    if len(shown) < len(edges):
        others = _edges(edges[edges["evidence"] != "order"], "patients")
        sentences.append(
            f"The network suggests {others}, but too few patients show these orders to prove them."
        )
    return sentences + (["The network has no edge."] if edges.empty else [])


def of_signatures(model: RiskModel, groups: pd.DataFrame) -> str:
    if not model.cuts:
        return model.no_signature_message()
    by_risk = groups.sort_values("group")
    if by_risk["hazard_ratio"].iloc[1:].notna().all():
        by_risk = by_risk.fillna({"hazard_ratio": 1}).sort_values("hazard_ratio")

    def group(row: "pd.Series[float]") -> str:
        median = (
            "not reached" if pd.isna(row["median_months"]) else f"{row['median_months']:.3g} months"
        )
        return f"{row['group']} ({plural(int(row['patients']), 'patient')}; median {median})"

    return (
        f"The drivers predict {model.endpoint.upper()} (p = {model.p:.2g}), in {len(groups)} risk "
        f"groups. Group {group(by_risk.iloc[0])} fares best, and group "
        f"{group(by_risk.iloc[-1])} worst."
    )


def of_orders(pairs: pd.DataFrame) -> list[str]:
    """From the map's rows."""
    if pairs.empty:
        return ["No patient orders two drivers."]
    sentences = []
    for words, statuses in (
        ("These orders replicate", [Status.REPLICATED]),
        ("These are significant, but have not replicated", [Status.ONE_STUDY, Status.POOLED_ONLY]),
        ("The evidence conflicts on", [Status.CONFLICTING]),
        ("The evidence is for the reverse of", [Status.REVERSED]),
    ):
        rows = pairs[pairs["status"].isin(statuses)].sort_values("p_direction")
        found = rows[["before", "after", "cancer"]].values
        if texts := [
            f"{a} before {b}" + (f" in {cancer}" if cancer else "") for a, b, cancer in found
        ]:
            sentences.append(f"{words}: {listed(texts)}.")
    among = plural(len(pairs), "pair")
    return sentences or [
        f"None of the {among} below has a clear direction, allowing for their number."
    ]


def of_timelines(tables: Mapping[tuple[str, str], pd.DataFrame]) -> list[str]:
    """`tables` are by cancer and unit. Only an interval that excludes the mean is a finding."""
    sentences = []
    for labels, table in list(tables.items())[:NAMED]:
        early = listed(table["alteration"][table["high"] < 0])
        late = listed(table["alteration"][table["low"] > 0][::-1])
        parts = [
            f"{words} the average: {names}."
            for words, names in (("Earlier than", early), ("Later than", late))
            if names
        ]
        text = " ".join(parts) or "No alteration is clearly earlier or later than the average."
        sentences.append(f"{', '.join(filter(None, labels))}. {text}".removeprefix(". "))
    return [*sentences, "This goes by each 95% interval, and does not allow for their number."]
