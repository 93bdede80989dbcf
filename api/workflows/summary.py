"""A load's summary: what was stored, what needs the user's attention, and then the detail."""

import re
from collections import Counter, defaultdict

import pandas as pd

from evotrail.model.study import Study
from evotrail.model.timing import FROM_SEGMENTS

# The topics that any clean input has. Every other needs attention, so a new one is never buried.
_ROUTINE = re.compile(
    r"format$|mutation rows|segments$|variants renamed|pairs of drivers that|tumour columns|"
    r"mutations of listed genes|patients (matched in|assayed with|with [A-Z]+$|with a doubled)|"
    r"patients with (more trees|the user's)|\w+ statuses read as|samples (assayed for|with a )|"
    r"samples with segments of both|rows left out: (no gene|the same)|rows kept although|"
    r"CCFs above 1|trunks merged|patients already in|cells( with several genes|$)|"
    r"patients whose trees were scored"
)
_NEVER_ROUTINE = "no gene list"


def summary_of(study: Study, outcome: str) -> pd.DataFrame:
    patients = study.patients
    hits = [variant for patient in patients for variant in patient.variants]
    variants = [variant for variant in hits if variant.variant != FROM_SEGMENTS]
    drivers = [variant for variant in variants if variant.driver]
    unplaced = sum(variant.clone is None for variant in drivers)
    rows = [
        ("patients", len(patients), f"study {study.id}: {outcome}"),
        ("samples", sum(len(patient.samples) for patient in patients), ""),
    ]
    if variants:
        rows += [
            ("variants", len(variants), ""),
            ("driver variants", len(drivers), "" if drivers else "name the drivers with --drivers"),
            ("distinct drivers", len({variant.alteration for variant in drivers}), ""),
            ("clones", sum(len(patient.clones) for patient in patients), ""),
            ("candidate trees", sum(len(patient.trees) for patient in patients), ""),
        ]
    if events := len(hits) - len(variants):
        rows.append(("doublings and arm events", events, "from the segments"))
    if epochs := Counter(variant.epoch for variant in drivers if variant.epoch):
        detail = ", ".join(f"{count:,} {epoch}" for epoch, count in epochs.most_common())
        rows.append(("driver variants with an epoch", epochs.total(), detail))
    if unplaced:
        reason = "copy-number calls, fusions, and mutations without read counts, a CCF or a clone"
        rows.append(("driver variants that cannot be ordered", unplaced, reason))
    counts: Counter[str] = Counter()
    details: dict[str, list[str]] = defaultdict(list)
    for note in study.notes:
        counts[note.topic] += note.count
        if note.detail:
            details[note.topic].append(note.detail)
    sections = {"stored": rows, "attention": [], "detail": []}
    for topic in sorted(counts):
        detail = "; ".join(dict.fromkeys(details[topic]))
        is_routine = _ROUTINE.match(topic) and _NEVER_ROUTINE not in detail
        sections["detail" if is_routine else "attention"].append((topic, counts[topic], detail))
    table = [(*row, section) for section, of_section in sections.items() for row in of_section]
    return pd.DataFrame(table, columns=["item", "count", "detail", "section"])
