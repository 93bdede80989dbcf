"""The filters and the names that all questions across studies share."""

from collections import Counter
from typing import NamedTuple

from evotrail.arguments import Names, names_in
from evotrail.cypher.cohorts import hypermutated_people
from evotrail.cypher.labels import in_units
from evotrail.cypher.lookup import is_known_driver, known_drivers
from evotrail.cypher.selection import people_of, read_column_values, select
from evotrail.cypher.transaction import Transaction
from evotrail.loaders.genes import Symbols
from evotrail.model.choices import Unit
from evotrail.model.errors import InputError
from evotrail.model.names import suggestion
from evotrail.model.notes import Notes
from evotrail.model.selection import Condition, Selection, parse_conditions
from evotrail.model.stored import ColumnValues

VALUES_SHOWN = 12


class Filters(NamedTuple):
    studies: list[str]
    cancer_types: list[str]
    where: list[str]
    keep_hypermutated: bool = False

    @staticmethod
    def of(
        studies: Names = (),
        cancer_types: Names = (),
        where: Names = (),
        keep_hypermutated: bool = False,
    ) -> "Filters":
        """From the forms that the API takes."""
        return Filters(
            names_in(studies), names_in(cancer_types), names_in(where), bool(keep_hypermutated)
        )

    def select(self, tx: Transaction, notes: Notes, by: str = Unit.STUDY) -> Selection:
        selection = select(tx, self.studies, self.cancer_types, parse_conditions(self.where))
        for condition in selection.conditions:
            values = read_column_values(tx, list(selection.studies), condition.column)
            _check_values(condition, values, notes)
        if not self.keep_hypermutated:
            note_hypermutated(tx, selection, notes)
        return in_units(tx, selection, by)._replace(keep_hypermutated=self.keep_hypermutated)


def note_hypermutated(tx: Transaction, selection: Selection, notes: Notes) -> None:
    """Counts those whom an analysis of this selection leaves out."""
    people = hypermutated_people(tx, selection.studies)
    if people and selection.conditions:
        people = list(
            filter(people_of(tx, selection._replace(keep_hypermutated=True)).holds, people)
        )
    members = selection.members
    by_study = Counter(key[0] for key in people if members is None or key in members)
    if by_study:
        counts = ", ".join(f"{count:,} of {study}" for study, count in sorted(by_study.items()))
        notes.inform(f"Left out as hypermutated: {counts}. --keep-hypermutated brings them back.")


def _check_values(condition: Condition, by_study: list[ColumnValues], notes: Notes) -> None:
    """`sex != female` would otherwise keep everyone where the values are F and M."""
    column, is_equality = condition.column, condition.operator in ("=", "!=")

    def comparable(values: ColumnValues) -> bool:
        has_numbers = condition.number is not None and values.numbers > 0
        return has_numbers or (is_equality and condition.text in values.texts)

    if not any(map(comparable, by_study)):
        texts = sorted({text for values in by_study for text in values.texts})
        shown = texts if len(texts) <= VALUES_SHOWN else [*texts[:VALUES_SHOWN], "…"]
        raise InputError(
            f"No patient's {column} can be compared with {condition.text!r}. The values are"
            f" {', '.join(shown) or 'numbers'}."
        )
    if lacking := [f"{found.lacking:,} of {found.study}" for found in by_study if found.lacking]:
        notes.warn(f"Left out, having no {column}: {', '.join(lacking)}.")
    filled = [values for values in by_study if values.texts or values.numbers]
    if unlike := [values.study for values in filled if not comparable(values)]:
        notes.warn(f"{column} has no value like {condition.text!r} in {', '.join(unlike)}.")


def driver_named(tx: Transaction, written: str) -> str:
    """Accepts an old symbol and any letter case."""
    if is_known_driver(tx, written):
        return written
    known = known_drivers(tx)
    for wanted in (written.casefold(), Symbols().name(written).casefold()):
        found = [name for name in known if name.casefold() == wanted]
        if len(found) == 1:
            return found[0]
    raise InputError(f"No study has {written} as a driver.{suggestion(written, known)}")
