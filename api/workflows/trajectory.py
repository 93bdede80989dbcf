"""trajectory: one pattern's evidence in every study."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import pandas as pd
from msgspec import structs

from evotrail.analytics.evidence.pattern_evidence import Evidence
from evotrail.analytics.evidence.placement import Matrices
from evotrail.analytics.reads.foreign import DUPLICATED
from evotrail.cypher import cohorts
from evotrail.cypher.selection import (
    count_assayed,
    people_of,
    read_carriers,
    read_hits,
    read_related,
)
from evotrail.cypher.transaction import Transaction
from evotrail.model.answers import answer
from evotrail.model.choices import Unit
from evotrail.model.cohorts import Survivors
from evotrail.model.errors import plural, require
from evotrail.model.levels import Levels
from evotrail.model.notes import Notes
from evotrail.model.patterns import Pattern, parse_pattern
from evotrail.model.relations import BEFORE
from evotrail.model.selection import ONE_POOL, Key, Selection, StoredCarriers, study_of
from evotrail.model.stored import DriverHit
from evotrail.workflows.alleles import AlleleHits
from evotrail.workflows.filters import Filters
from evotrail.workflows.levels import LevelNames, at_levels
from evotrail.workflows.session import Session


class PatternReader:
    """Reads patterns' evidence in one selection. Without `identify`, carriers' ids may be empty."""

    def __init__(
        self, tx: Transaction, selection: Selection, notes: Notes, identify: bool = True
    ) -> None:
        self._tx, self._notes, self._identify = tx, notes, identify
        self._by_study = all(study_of(part) == unit for part, unit in selection.unit_of().items())
        self.selection = selection
        self._people = people_of(tx, self.selection)
        self.levels = Levels()
        self.alleles = AlleleHits(tx, self.selection, [], notes)

    def pattern_named(self, written: str) -> Pattern:
        names = LevelNames(self._tx)
        pattern = parse_pattern(written, names)
        levels = names.levels(self._notes)
        for name, members in levels.sets.items():
            require(members, f"No study has a gene of {name} as a driver, but for those named.")
        self.take(levels)
        return pattern

    def take(self, levels: Levels) -> None:
        """For the patterns that follow."""
        self.levels, alleles = levels, list(levels.alleles.values())
        self.alleles = AlleleHits(self._tx, self.selection, alleles, self._notes)

    def evidence(self, pattern: Pattern) -> dict[str, Evidence]:
        """By cancer."""
        selection = self.selection
        counted, tested = self._carriers(pattern)
        unknown_in = set().union(*(self.alleles.unknown_in.get(name, ()) for name in pattern.names))
        drivers = list(map(self.levels.drivers_of, pattern.names))
        assayed = count_assayed(self._tx, self._people, drivers, unknown_in)
        rows = defaultdict(list)
        for row, key in enumerate(counted.keys()):
            rows[selection.cancer_of(key)].append(row)
        found = {}
        for cancer, units in selection.pools().items():
            setting = (selection, self._people, assayed, units, self._by_study)
            drawn = tested and Evidence(pattern, tested.rows(rows[cancer]), *setting)
            found[cancer] = Evidence(pattern, counted.rows(rows[cancer]), *setting, drawn)
        return found

    def _carriers(self, pattern: Pattern) -> tuple[StoredCarriers, StoredCarriers | None]:
        """As they are counted, and as they are tested if that differs."""
        if not self.levels:
            return read_carriers(self._tx, pattern.names, self.selection, self._identify), None
        keys: dict[str, set[Key]] = {name: set() for name in pattern.names}
        for hit in self.hits(pattern):
            keys[hit.alteration].add((hit.study, hit.patient))
        carriers = self.selection._replace(members=frozenset(set.intersection(*keys.values())))
        patients = read_related(self._tx, carriers, once=False)
        views = at_levels(patients, self.levels, self.alleles)
        tested = StoredCarriers.among(views.tested, pattern.names)
        if views.counted is None:
            return tested, None
        return StoredCarriers.among(views.counted, pattern.names), tested

    def carrier_table(self, evidence: Evidence, filters: Filters) -> pd.DataFrame:
        """With --by, a last column gives each carrier's group."""
        table = evidence.carrier_table(self.hits(evidence.pattern))
        if filters.unit != Unit.STUDY:
            unit_of, keys = (
                self.selection.unit_of(),
                zip(table["study"], table["patient"], strict=True),
            )
            table["group"] = [unit_of[self.selection.part_of(key)] for key in keys]
        return table

    def hits(self, pattern: Pattern) -> Iterator[DriverHit]:
        """Under the pattern's names. A set's variants also say which of its genes they hit."""
        name_of = {d: name for name in pattern.names for d in self.levels.drivers_of(name)}
        for hit in read_hits(self._tx, name_of, self.selection):
            name = name_of[hit.alteration]
            if name in self.levels.alleles:
                name = self.alleles.name_of(hit.alteration, hit.protein, hit.variant)
            if name in self.levels.sets:
                hit = structs.replace(hit, variant=f"{hit.alteration} {hit.variant}".strip())
            if name in pattern.names:
                yield structs.replace(hit, alteration=name)


def weigh_pattern(session: Session, filters: Filters, pattern: str) -> pd.DataFrame:
    def read(tx: Transaction) -> dict[str, Evidence]:
        reader = PatternReader(tx, filters.select(tx, session.notes), session.notes, identify=False)
        return reader.evidence(reader.pattern_named(pattern))

    return evidence_table(session.read(read), filters, session.notes)


def evidence_table(by_cancer: dict[str, Evidence], filters: Filters, notes: Notes) -> pd.DataFrame:
    """Its `attrs` hold the pattern, and the answer in sentences."""
    table, found = _joined(by_cancer), list(by_cancer.values())
    is_taken = filters.heading in table.columns.drop("study")
    table = table.rename(
        columns={"study": f"by_{filters.heading}" if is_taken else filters.heading}
    )
    _add_notes(found, notes)
    table.attrs = {"pattern": str(found[0].pattern), "answer": answer(found[0].pattern, table)}
    return table


def _joined(by_cancer: dict[str, Evidence]) -> pd.DataFrame:
    """Cancers that are kept apart each have a pooled row. That with most carriers comes last."""
    if ONE_POOL in by_cancer:
        return by_cancer[ONE_POOL].table()
    rows = []
    for cancer in sorted(by_cancer, key=lambda cancer: len(by_cancer[cancer].keys)):
        *units, pooled = by_cancer[cancer].rows()
        pooled["study"] = f"pooled {cancer}"
        rows += [{"cancer": cancer} | row for row in (*units, pooled)]
    return pd.DataFrame(rows)


def _add_notes(found: list[Evidence], notes: Notes) -> None:
    if unsure := found[0].unsure:
        counts = ", ".join(f"{count:,} of {study}" for study, count in unsure.items())
        warn_of_unlisted_panels(counts, notes)
    withdrawn = sum((Counter(evidence.withdrawn()) for evidence in found), Counter[str]())
    for name, carriers in withdrawn.items():
        warn_of_suspect_calls(name, plural(carriers, "carrier"), notes)
    for evidence in found:
        if evidence.has_timed_events():
            notes.inform(
                "From segments, p_direction and share say how far the order exceeds that of the "
                "same tumours' passengers, or of their other lost arms."
            )
        warn_if_sampled(evidence.carriers.matrices, notes)


def list_carriers(session: Session, filters: Filters, pattern: str) -> pd.DataFrame:
    def read(tx: Transaction) -> pd.DataFrame:
        selection = filters._replace(pool_types=True).select(tx, session.notes)
        reader = PatternReader(tx, selection, session.notes)
        evidence = reader.evidence(reader.pattern_named(pattern))[ONE_POOL]
        return reader.carrier_table(evidence, filters)

    return session.read(read)


def compare_survival(
    session: Session, filters: Filters, pattern: str, endpoint: str, adjust: list[str]
) -> pd.DataFrame:
    from evotrail.analytics.survival.tables import supporters_against  # slow to import

    endpoint = endpoint.lower()

    def read(tx: Transaction) -> tuple[Evidence, Survivors]:
        # Survival is compared only within a cancer type, so none needs to be kept apart.
        selection = filters._replace(pool_types=True).select(tx, session.notes)
        reader = PatternReader(tx, selection, session.notes)
        evidence = reader.evidence(reader.pattern_named(pattern))[ONE_POOL]
        studies = list(reader.selection.studies)
        cohorts.require_endpoint(endpoint, cohorts.clinical_columns(tx, studies))
        return evidence, cohorts.read_survivors(tx, studies, endpoint, adjust)

    evidence, cohort = session.read(read)
    people = evidence.people_by_outcome()
    # A carrier whose relation is unknown was sampled less well, and that goes with survival.
    if BEFORE in evidence.pattern.relations:
        label, outcomes = "reverse", ["reverse"]
    else:
        label, outcomes = "other relation", ["same_clone", "other_branch", "ordered"]
    others = {key for outcome in outcomes for key in people.get(outcome, [])}
    supporters = set(people.get("supporting", []))
    if neither := sum(map(len, people.values())) - len(others) - len(supporters):
        session.notes.inform(f"Left out: {plural(neither, 'carrier')} in neither group.")
    return supporters_against(cohort, supporters, others, label, endpoint, session.notes)


def warn_of_suspect_calls(name: str, carriers: str, notes: Notes) -> None:
    reason = (
        "reads map wrongly in a part of the gene"
        if name in DUPLICATED
        else "its calls may be from blood. Load a blood cancer with its --cancer-type"
    )
    notes.warn(f"{name} sits out the test of direction in {carriers}: {reason}.")


def warn_of_unlisted_panels(where: str, notes: Notes) -> None:
    notes.warn(
        "`assayed` may be too low: it leaves out patients whose panel has no gene list and"
        f" never showed one of these altered ({where}). `load --panel` gives the list."
    )


def warn_if_sampled(matrices: Matrices, notes: Notes) -> None:
    if matrices.estimated:
        notes.warn("Some patients have so many drivers that their chances, and so p, were sampled.")
