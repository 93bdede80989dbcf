"""The Cypher that a page shows beside its counts. Each text runs as it is, with no parameters."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from evotrail.cypher.labels import UNKNOWN, column_for, read_labels, types_of_samples
from evotrail.cypher.selection import counted_elsewhere
from evotrail.cypher.shown_patterns import AND, PatternTests, literal
from evotrail.cypher.studies import stored_studies
from evotrail.cypher.transaction import Transaction, query_text
from evotrail.model.cancer_types import code_of, is_in_oncotree, is_within
from evotrail.model.choices import Unit
from evotrail.model.cohorts import TYPE_COLUMNS
from evotrail.model.levels import Levels
from evotrail.model.patterns import Pattern
from evotrail.model.selection import Condition, Selection
from evotrail.model.stored import DriverHit


def filled_in(query: str, /, **values: Any) -> str:
    """A query's file, with these in the place of its parameters."""
    return with_values(query_text(query), values)


def with_values(cypher: str, values: Mapping[str, Any]) -> str:
    return re.sub(r"\$(\w+)", lambda found: literal(values[found[1]]), cypher).strip()


def studies_query() -> str:
    return filled_in("shown/studies")


def runs_query() -> str:
    return filled_in("shown/runs")


def hits_query(study: str, patient: str) -> str:
    return filled_in("shown/hits", study=study, patient=patient)


def run_query_text(run: str, in_parts: bool) -> str:
    return filled_in("show/in-parts/edges" if in_parts else "shown/edges", run=run)


class Narrowing(NamedTuple):
    """Which of a pattern's carriers to list."""

    cancer: str
    unit: str | None
    relation: str | None
    once: bool  # each person


class ShownQueries:
    """Of one selection."""

    def __init__(self, tx: Transaction, selection: Selection, wanted: list[str], by: str) -> None:
        self._selection, self._by = selection, column_for(tx, selection, by)
        stored = stored_studies(tx)
        types = {kind for study in selection.studies for kind in stored[study].cancer_types if kind}
        self._has_duplicates = bool(
            counted_elsewhere(tx, selection._replace(keep_hypermutated=True))
        )
        self._cancers = {
            cancer: sorted(kind for kind in types if is_within(kind, cancer))
            for cancer in sorted({*selection.cancers.values()} - {UNKNOWN})
        }
        # A patient is of the wanted types if any of these properties has one of its values.
        self._of_type: dict[str, set[str]] = {}
        if wanted:
            self._of_type["cancer_type"] = {
                k for k in types if any(is_within(k, w) for w in wanted)
            }
        by_sample = types_of_samples(tx, selection.studies) if wanted else []
        self._by_sample = sorted(
            {
                key
                for g in by_sample
                for key in g.people()
                if any(is_within(str(g.label), w) for w in wanted)
            }
        )
        if labels := {code_of(name) for name in wanted if not is_in_oncotree(name)}:
            for group in read_labels(tx, selection.studies, Unit.CANCER_TYPE, stated=True):
                for column, value in zip([*TYPE_COLUMNS, "study"], group.stated, strict=True):
                    if value and code_of(value) in labels:
                        self._of_type.setdefault(column, set()).add(
                            group.study if column == "study" else value
                        )

    def _chosen(self, p: str) -> list[str]:
        selection = self._selection
        tests = [f"{p}.study IN {literal(list(selection.studies))}"]
        either = [f"{p}.{name} IN {literal(sorted(of))}" for name, of in self._of_type.items()]
        if self._by_sample:
            either.append(f"[{p}.study, {p}.id] IN {literal(self._by_sample)}")
        if either:
            tests.append(either[0] if len(either) == 1 else f"({' OR '.join(either)})")
        if self._by != Unit.STUDY:
            tests.append(f"{p}.`{self._by.replace('-', '_')}` IS NOT NULL")
        if selection.conditions:
            meets = " AND ".join(_test_of(condition, p) for condition in selection.conditions)
            tests.append(f"EXISTS {{ ({p})-[:HAS_SAMPLE]->{{0,1}}({p}_or_sample) WHERE {meets} }}")
        return tests

    def _where(self, once: bool, cancer: str = "") -> str:
        tests = self._chosen("p")
        if not self._selection.keep_hypermutated:
            tests.append("NOT p.hypermutated")
        if cancer in self._cancers:
            tests.append(f"p.cancer_type IN {literal(self._cancers[cancer])}")
        elif cancer:
            tests.append("p.cancer_type IS NULL")
        if once and self._has_duplicates:
            preferred = " AND ".join(self._chosen("q"))
            tests.append(f"NOT EXISTS {{ (p)-[:SAME_PERSON_AS]->(q) WHERE {preferred} }}")
        return "WHERE " + AND.join(tests)

    def _cancer(self) -> list[str]:
        if not self._selection.cancers:
            return []
        cases = [
            f"\n  WHEN p.cancer_type IN {literal(k)} THEN {literal(c)}"
            for c, k in self._cancers.items()
        ]
        return [f"CASE{''.join(cases)}\n  ELSE {literal(UNKNOWN)} END AS cancer"]

    def _unit(self) -> str:
        if self._by == Unit.STUDY:
            return "p.study AS study"
        name = self._by.replace("-", "_")
        value = (
            "p.cancer_type" if self._by == Unit.CANCER_TYPE else f"toLower(toString(p.`{name}`))"
        )
        return f"{value} AS `{name}`"

    def counts(
        self,
        pattern: Pattern,
        levels: Levels | None = None,
        hits: Collection[DriverHit] = (),
        cancer: str = "",
    ) -> str:
        """Each unit's carriers, and where the graph can tell, those for and against."""
        asked = PatternTests(pattern, levels or Levels(), hits)
        labels = [*([] if cancer else self._cancer()), self._unit()]
        columns = [", ".join([*labels, "count(p) AS carrying"])]
        columns += [
            f"count(CASE WHEN {test} THEN 1 END) AS {name}" for name, test in asked.outcomes()
        ]
        where = self._where(once=self._by != Unit.STUDY, cancer=cancer)
        order = ", ".join(label.rpartition(" AS ")[2] for label in labels)
        returned = ",\n  ".join(columns)
        return (
            f"{asked.comment}MATCH (p:Patient)\n{where}{AND}{asked.carries}\n"
            f"RETURN {returned}\nORDER BY {order}"
        )

    def carriers(
        self, pattern: Pattern, levels: Levels, hits: Collection[DriverHit], narrowing: Narrowing
    ) -> str:
        asked, (cancer, unit, relation, once) = PatternTests(pattern, levels, hits), narrowing
        tests = [self._where(once or self._by != Unit.STUDY, cancer), asked.carries]
        if unit is not None:
            spelt = code_of(unit) if self._by == Unit.CANCER_TYPE else unit.lower()
            wanted = [unit] if self._by == Unit.STUDY else sorted({unit, spelt})
            tests.append(f"{self._unit().rpartition(' AS ')[0]} IN {literal(wanted)}")
        comment = asked.comment
        if relation and (test := asked.relation_named(relation)):
            tests.append(test)
        elif relation and not comment:
            comment = "// This gives all the carriers, whatever their relation.\n"
        return (
            f"{comment}MATCH (p:Patient)\n{AND.join(tests)}\n"
            "RETURN p.study AS study, p.id AS patient\nORDER BY study, patient"
        )

    def cancers(self) -> str:
        columns = ", ".join([*self._cancer(), "count(p) AS patients"])
        return (
            f"MATCH (p:Patient)\n{self._where(once=True)}\nRETURN {columns}\nORDER BY patients DESC"
        )

    def patients(self) -> str:
        return (
            f"MATCH (p:Patient)\n{self._where(once=True)}\n"
            "RETURN p.study AS study, p.id AS patient, p.cancer_type AS cancer_type,\n"
            "  size(p.samples) AS samples,\n"
            "  COLLECT { MATCH (p)-[h:HAS_ALTERATION]->(a) WHERE h.variants <> ['from segments']\n"
            "            RETURN a.name ORDER BY a.name } AS drivers\n"
            "ORDER BY study, patient"
        )

    def drivers(self, names: Collection[str], divided: bool = False, in_units: bool = False) -> str:
        """The carriers of each; if `divided`, in each cancer."""
        labels = [*(self._cancer() if divided else []), *([self._unit()] if in_units else [])]
        return (
            "MATCH (p:Patient)-[:HAS_ALTERATION]->(a:Alteration)\n"
            f"{self._where(once=True)}{AND}a.name IN {literal(sorted(names))}\n"
            f"RETURN {', '.join([*labels, 'a.name AS alteration'])}, count(p) AS carrying\n"
            "ORDER BY carrying DESC, alteration"
        )

    def orders(self, pairs: list[list[str]]) -> str:
        """Of those pairs, both ways round."""
        return (
            f"WITH {literal(pairs)} AS pairs\n"
            f"MATCH (p:Patient)-[:HAS_ORDER]->(o:Order)\n{self._where(once=True)}"
            f"{AND}([o.before, o.after] IN pairs OR [o.after, o.before] IN pairs)\n"
            f"RETURN {', '.join([*self._cancer(), 'o.before AS before'])}, "
            "o.after AS after, count(p) AS patients\n"
            "ORDER BY patients DESC, before, after"
        )


def _test_of(condition: Condition, p: str) -> str:
    value = f"coalesce({p}.`{condition.column}`, {p}_or_sample.`{condition.column}`)"
    numbers = condition.numbers()
    if condition.operator not in ("=", "!="):
        return f"{value} {condition.operator} {literal(numbers[0])}"
    test = f"toLower(toString({value})) IN {literal(condition.texts)}"
    test = f"({test} OR {value} IN {literal(numbers)})" if numbers else test
    return test if condition.operator == "=" else f"NOT {test}"
