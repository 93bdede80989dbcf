"""Which patient each sample belongs to."""

import re
from collections.abc import Collection, Iterable

from evotrail.loaders.clinical.attach import matching, shortenings
from evotrail.loaders.clinical.tables import ClinicalTable

_REGISTERED = re.compile(r"(TCGA-\w\w-\w{4}|P-\d{7})-.+")  # TCGA's and MSK's sample barcodes


def shorter_barcodes(sequenced: Iterable[str], listed: Collection[str]) -> dict[str, str]:
    """A MAF names a TCGA sample by its aliquot, where the study's other files name the sample."""
    return {
        name: name[:length]
        for name in sequenced
        if name.startswith("TCGA-") and name not in listed
        for length in (15, 16)
        if name[:length] in listed
    }


def owners_of(
    sampled: Iterable[str],
    stated: dict[str, str],
    found: list[ClinicalTable],
    given: list[ClinicalTable],
) -> tuple[dict[str, str], set[str]]:
    """Each sample's patient, and all patients.

    The tables `found` among its files list the study's people, sequenced or not. `given` tables
    add no one.
    """
    rows = [row for table in found + given for row in table.rows]
    listed = {row.sample: row.patient for row in rows if row.sample}
    patients = {row.patient.casefold(): row.patient for row in rows if row.patient}
    samples = sorted(sampled)
    matches = matching(samples, listed)
    by_table = {sample: listed[name] for name, ours in matches.items() for sample in ours}

    def owner(sample: str) -> str:
        named = (patients[part] for part in shortenings(sample) if part in patients)
        registered = _REGISTERED.fullmatch(sample)
        patient = (
            stated.get(sample) or by_table.get(sample) or listed.get(sample) or next(named, "")
        )
        return patient or (registered[1] if registered else sample)

    owners = {sample: owner(sample) for sample in samples}
    found_rows = [row for table in found for row in table.rows]
    owners |= {
        r.sample: owner(r.sample) for r in found_rows if r.sample and r.sample not in matches
    }
    people = set(owners.values())
    named_alone = {row.patient for row in found_rows if row.patient and not row.sample}
    return owners, people | (named_alone - matching(people, named_alone).keys())
