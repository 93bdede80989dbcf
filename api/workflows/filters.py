"""The filters and the names that all questions across studies share."""

import re
from collections import Counter
from typing import NamedTuple

from evotrail.arguments import Names, names_in, types_in
from evotrail.cypher.cohorts import hypermutated_people
from evotrail.cypher.labels import in_units
from evotrail.cypher.lookup import is_known_driver, known_drivers
from evotrail.cypher.selection import read_column_values, select
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.genes import Symbols
from evotrail.model.choices import Unit, unit_named
from evotrail.model.errors import InputError, require
from evotrail.model.names import suggestion
from evotrail.model.notes import Notes
from evotrail.model.selection import Condition, Selection, number_in, parse_conditions
from evotrail.model.stored import ColumnValues

VALUES_SHOWN = 12


class Filters(NamedTuple):
    studies: list[str]
    cancer_types: list[str]
    where: list[str]
    keep_hypermutated: bool = False
    by: str | None = None
    pool_types: bool = False

    @staticmethod
    def of(
        studies: Names = (),
        cancer_types: Names = (),
        where: Names = (),
        keep_hypermutated: bool = False,
        by: str | None = None,
        pool_types: bool = False,
    ) -> "Filters":
        """From the forms that the API takes."""
        chosen = names_in(studies), types_in(cancer_types), names_in(where)
        unit = unit_named(by) if by else None
        return Filters(*chosen, bool(keep_hypermutated), unit, bool(pool_types))

    @property
    def unit(self) -> str:
        return self.by or Unit.STUDY

    @property
    def heading(self) -> str:
        """Of the column that names the units."""
        return self.unit.replace("-", "_")

    def in_words(self) -> str:
        return ", ".join([*self.cancer_types, *self.studies, *self.where]) or "All studies"

    def refuse_beside_a_run(self) -> None:
        require(
            self == Filters.of(),
            "A run has its own patients. Select them when you run it, as with `ascetic --where`.",
        )

    def choose(self, tx: Transaction, notes: Notes) -> Selection:
        """The patients alone, with no units."""
        selection = select(tx, self.studies, self.cancer_types, parse_conditions(self.where))
        for condition in selection.conditions:
            values = read_column_values(tx, list(selection.studies), condition.column)
            _check_values(condition, values, notes)
        require(selection.members != frozenset(), "No patient meets --where.")
        if not self.keep_hypermutated:
            note_hypermutated(tx, selection, notes)
        return selection._replace(keep_hypermutated=self.keep_hypermutated)

    def select(self, tx: Transaction, notes: Notes) -> Selection:
        """In units. Unrelated cancers are kept apart, unless they were named."""
        apart = not (self.pool_types or self.cancer_types)
        selection = in_units(tx, self.choose(tx, notes), self.unit, apart, notes)
        if selection.cancers:
            notes.inform(
                f"These patients have {len(selection.pools())} unrelated cancers, which are kept "
                "apart. --cancer-type chooses one, and --pool-types pools them."
            )
        return selection


def note_hypermutated(tx: Transaction, selection: Selection, notes: Notes) -> None:
    """Counts those whom an analysis of this selection leaves out."""
    people = filter(selection.holds, hypermutated_people(tx, selection.studies))
    by_study = Counter(study for study, _ in people)
    if by_study:
        counts = ", ".join(f"{count:,} of {study}" for study, count in sorted(by_study.items()))
        notes.inform(f"Left out as hypermutated: {counts}. --keep-hypermutated brings them back.")


def _check_values(condition: Condition, by_study: list[ColumnValues], notes: Notes) -> None:
    """`sex != female` would otherwise keep everyone where the values are F and M."""
    column, is_equality = condition.column, condition.operator in ("=", "!=")

    def comparable(values: ColumnValues, text: str) -> bool:
        has_numbers = number_in(text) is not None and values.numbers > 0
        return has_numbers or (is_equality and text in values.texts)

    for text in condition.texts:
        if not any(comparable(values, text) for values in by_study):
            texts = sorted({text for values in by_study for text in values.texts})
            shown = texts if len(texts) <= VALUES_SHOWN else [*texts[:VALUES_SHOWN], "…"]
            raise InputError(
                f"No patient's {column} can be compared with {text!r}. The values are"
                f" {', '.join(shown) or 'numbers'}."
            )
    if lacking := [f"{found.lacking:,} of {found.study}" for found in by_study if found.lacking]:
        notes.warn(f"Left out, having no {column}: {', '.join(lacking)}.")
    filled = [values for values in by_study if values.texts or values.numbers]
    if unlike := [v.study for v in filled if not any(comparable(v, t) for t in condition.texts)]:
        asked = " or ".join(map(repr, condition.texts))
        notes.warn(
            f"{column} has no value like {asked} in {', '.join(unlike)}. `evotrail recode` makes "
            "the studies' labels alike."
        )


def driver_named(tx: Transaction, written: str) -> str:
    """Accepts an old symbol and any letter case."""
    if is_known_driver(tx, written):
        return written
    known = known_drivers(tx)
    for wanted in (written.casefold(), Symbols().name(written).casefold()):
        found = [name for name in known if name.casefold() == wanted]
        if len(found) == 1:
            return found[0]
    hint = suggestion(written, known)
    if re.search(r"(?i) (pathway|(p\.)?[a-z]+\d+\S*)$", written):
        hint = " Alleles and sets go with trajectory, trajectories and timeline only."
    raise InputError(f"No study has {written} as a driver.{hint}")
